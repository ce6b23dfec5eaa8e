#include <twinbench/sdk/csv.hpp>

#include <random>
#include <sstream>

#include "support/catch.hpp"
#include "support/program.hpp"

namespace twinbench::tests {
namespace {

/// The numbers with spaces between, or the error from the file's name on.
std::string read_column(const std::string& text, const std::string& name = "flow") {
  static const Workspace space;
  std::filesystem::remove(space.path("data.csv"));  // overwriting would wait for the disk
  std::ofstream(space.path("data.csv"), std::ios::binary) << text;
  try {
    const sdk::CsvTable table(space.path("data.csv"), name.empty() ? Words{} : Words{name});
    std::ostringstream numbers;
    const std::vector<double> values = table.numbers(name);
    for (const std::size_t row : table.rows_in_time_order(name)) {
      numbers << values[row] << ' ';
    }
    return numbers.str();
  } catch (const sdk::CsvError& error) {
    const std::string message = error.what();
    return message.substr(message.find("data.csv"));
  }
}

}  // namespace

TEST_CASE("a table reads the same however it was saved") {
  const std::string text = GENERATE(
      as<std::string>{}, "year,flow\n1,1.5\n2,\n3,-20\n", "year;flow\r\n1;1,5\r\n2;NA\r\n3;-20",
      "year\tFLOW\r1\t1,5\r2\tnan\r3\t-2e1\r",
      "\xEF\xBB\xBF"
      "Flow,year\n+1.5,1\nNaN,2\n-20,3\n\n,\n",
      "\"\",\"flow\",\"note\"\n\"1\",\"1.5\",\"a, \"\"b\"\"\nc\"\n\"2\",NA,;\n\"3\", -20 ,\n",
      "The \"Nile\", 1871; flow\tin m3\n\nyear,flow\n\n1,1.5\n\n2,\n3,-20\n",
      "\"Nile\nflow,\n# note\nyear,flow,\n1,1.5\n2,,\n3,-20,\n",
      "sep=;\nyear;flow\n1;1.5\n2;\n3;-20\n", "year,flow\n1,\"1,5\"\n2,\"\"\n3,-20\n",
      "flow\n1,5\n\"\"\n-20\n\n");
  INFO(text);
  CHECK(read_column(text) == "1.5 nan -20 ");
}

TEST_CASE("notes, row names, spaces and any word for a missing value change nothing") {
  const std::string text = GENERATE(
      as<std::string>{}, "year,flow\n1,1.5\n2,N/A\n3,-20\n\nSource: the river board, 1971\n",
      "year,flow\n1,1.5\n2,#N/A\n3,-20\n,\n* provisional,\nSee the atlas,\n",
      "site,flow\nAswan,1.5\nLuxor,null\nCairo,-20\nNote: a, b, and c\n",
      "flow\n1.5\n.\n-20\n\n1 in 3 is missing\n", "year|flow\n1|1.5\n# gauge moved\n2|-\n3|-20\n",
      "\"year\" \"flow\"\n\"1\" 1871 1.5\n\"2\" 1872 NA\n\"3\" 1873 -20\n",
      "\"flow\"\n\"1\" 1.5\n\"2\" NA\n\"3\" -20\n",
      "year\tflow\n1\t1871\t1.5\n2\t1872\tNA\n3\t1873\t-20\n",
      "The flow of the Nile\n year   flow \n 1871    1.5\n 1872   None\n 1873  -20.0\n\nSource: "
      "the board\n");
  INFO(text);
  CHECK(read_column(text) == "1.5 nan -20 ");
}

TEST_CASE("a series is read from the oldest row to the newest however its times are written") {
  const auto [heading, times] = GENERATE(table<std::string, Words>(
      {{"date", {"2025-12-31", "2026-01-01", "2026-01-02", "2026-02-01"}},
       {"when", {"31.12.2025", "1.1.2026", "2.1.2026", "1.2.2026"}},
       {"when", {"12/31/2025", "01/01/2026", "01/02/2026", "02/01/2026"}},
       {"when", {"30/03/26", "31/03/26", "01/04/26", "02/04/26"}},
       {"when", {"Dec 31 2025", "Jan 1 2026", "Jan 2 2026", "Feb 1 2026"}},
       {"when", {"31-Dec-25", "01-Jan-26", "02-Jan-26", "01-Feb-26"}},
       {"when", {"2025-11", "2025-12", "2026-01", "2026-02"}},
       {"when", {"2025-W51", "2025-W52", "2026-W01", "2026-W02"}},
       {"when", {"week 8", "week 9", "week 10", "week 11"}},
       {"when", {"1/2/2026 12:30 AM", "1/2/2026 9:00 AM", "1/2/2026 12:00 PM", "1/2/2026 1:00 PM"}},
       {"at",
        {"2026-10-25T02:15:00+02:00", "2026-10-25T02:45:00+02:00", "2026-10-25T02:15:00+01:00",
         "2026-10-25T02:45:00+01:00"}},
       {"Date", {"20251231", "20260101", "20260102", "20260201"}},
       {"time (s)", {"0", "0.5", "9", "10"}},
       {"year,week", {"2025,51", "2025,52", "2026,1", "2026,2"}},
       {"month,year", {"Nov,2025", "Dec,2025", "Jan,2026", "Feb,2026"}}}));
  for (const std::vector<int>& order : {std::vector{0, 1, 2, 3}, {3, 2, 1, 0}}) {
    std::string text = heading + ",flow\n";
    for (const int row : order) {
      text += times[row] + ',' + std::to_string(row * row) + '\n';
    }
    INFO(text);
    CHECK(read_column(text) == "0 1 4 9 ");
  }
}

TEST_CASE("rows that were sorted by value are put back, and weeks may come round again") {
  CHECK(read_column("date,flow\n2026-03-02,9\n2026-03-03,5\n2026-03-01,2\n") == "2 9 5 ");
  CHECK(read_column("week,flow\n50,1\n51,2\n52,3\n1,4\n2,5\n") == "1 2 3 4 5 ");
  CHECK(read_column("week,flow\n2,5\n1,4\n52,3\n51,2\n50,1\n") == "1 2 3 4 5 ");
  CHECK(read_column("depth,flow\n90,1\n40,2\n70,3\n") == "1 2 3 ");
}

TEST_CASE("UTF-16 is read in either byte order") {
  const std::u16string text = u"\uFEFFd\u00E9bit\u20AC\U0001F30A\tyear\r\n7\t1\r\n";
  std::string bytes(reinterpret_cast<const char*>(text.data()), 2 * text.size());
  CHECK(read_column(bytes, "d\u00E9bit\u20AC\U0001F30A") == "7 ");
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    std::swap(bytes[at], bytes[at + 1]);
  }
  CHECK(read_column(bytes, "year") == "1 ");
}

TEST_CASE("a file with one column needs no name") {
  CHECK(read_column("Levels, daily\nflow\nNA\n2\n", "") == "nan 2 ");
  CHECK(read_column("flow\n0,25\n2\n", "") == "0.25 2 ");
  CHECK_THAT(read_column("year,flow\n1,2\n", ""),
             mentions("data.csv:1: name the column to read; it has 'year', 'flow'"));
  CHECK_THAT(read_column("1\n2\n", ""), mentions("needs a header"));
}

TEST_CASE("what is ambiguous or not a number gets the file, the line and the cause") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>(
      {{"", "data.csv: it is empty"},
       {std::string("PK\0\0", 4), "not text"},
       {"year,flow\n", "data.csv:1: there are no rows"},
       {"Title\nyear,volume\n1,2\n",
        "data.csv:2: the header needs 'flow'; it has 'year', 'volume'"},
       {"flow,Flow\n1,2\n", "data.csv:1: two columns are called 'flow'"},
       {"year,flow\n1,2\n\n2,3 m\n", "data.csv:4: '3 m' is not a finite number"},
       {"year,flow\n1,inf\n", "data.csv:2: 'inf' is not a finite number"},
       {"year,flow\n1,1e999\n", "data.csv:2: '1e999' is not"},
       {"year;flow\n1;1.120,5\n", "thousands separators"},
       {"year;flow\n1;963\n2;1.120\n",
        "data.csv:3: in '1.120' the '.' may mark decimals or thousands"},
       {"year,flow\n1,\"1,120\"\n", "data.csv:2: in '1,120' the ',' may mark"},
       {"year\tflow\n1\t1,5\n2\t2.5\n", "data.csv:3: '2.5' has another decimal mark"},
       {"year,flow\n1,1,5\n", "data.csv:2: it has 3 cells, but the header on line 1 has 2"},
       {"year,flow\n1,1\n2\n", "data.csv:3: it has 1 cell"},
       {"flow\n1\n\n3\n", "data.csv:3: this may be a blank line or a row of missing values"},
       {"day,flow\n2020-01-01,1\n2020-01-02,2\nSumme,3\n",
        "data.csv:4: this row begins with 'Summe'"},
       {"day,flow\n1,1\n2,2\n3,3\nTotal,6\nMean,2\n", "data.csv:5: this row begins with 'Total'"},
       {"day,flow\nAlla,6\n1,1\n2,2\n3,3\n", "data.csv:2: this row begins with 'Alla'"},
       {"day,flow\n1,1\n2,2\n,3\n", "data.csv:4: this row begins with ''"},
       {"site,flow\nAswan,1\nLuxor,2\nGrand total,3\n", "data.csv:4: this row begins with 'Grand"},
       {"site,day,flow\nA,1,1\nA,2,2\nA,,3\nB,3,1\n", "data.csv:4: this row has '' as its 'day'"},
       {"flow\n3\n1\n4\n1\n5\n14\n", "data.csv:7: this value is the sum of all the others"},
       {"day,flow\n1,1\nSource: x\n2,2\n", "data.csv:3: 'Source: x' is no row of the table"},
       {"day,flow\n2026-01-01,1\n2026-01-02,2\n2026-01-01,3\n",
        "data.csv:4: the rows are not in order"},
       {"day,flow\n01/02/2026,1\n02/01/2026,2\n", "has the day or the month first"},
       {"n,flow\n4,1\n3,7\n2,2\n1,9\n", "data.csv:2: the first column counts down"},
       {"year,flow\n1,1\n,\n3,3\n", "data.csv:3: this may be"},
       {"year,flow\n\"a\nb\",1\n2,\"3\n", "data.csv:4: a quote opens here and never closes"},
       {"year,flow\n1,\"3\"4\n", "data.csv:2: a quoted cell has text after"}}));
  CHECK_THAT(read_column(text), mentions(cause));
}

TEST_CASE("text cells and optional columns are kept") {
  const Workspace space;
  space.write("history.csv", "Name,Value,unit\n\"a, \"\"b\"\"\",1,ms\nc,2,s\n");
  const sdk::CsvTable table(space.path("history.csv"), {"name", "value"}, {"unit", "commit"});
  CHECK(table.text("name", 0) == "a, \"b\"");
  CHECK(table.text("unit", 1) == "s");
  CHECK(table.line(1) == 3);
  CHECK_FALSE(table.has("commit"));
  CHECK_THROWS_WITH(sdk::CsvTable(space.path("absent.csv")), mentions("absent.csv: No such file"));
}

TEST_CASE("random text gives numbers or an error that names the file") {
  const Words pieces{"flow", "1",  "0", ".",  ",", ";", "\t",      "\n",
                     "\r",   "\"", " ", "NA", "e", "-", "\xFF\xFE"};
  std::mt19937 engine(1);
  int read = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text = trial % 2 == 0 ? "flow\n" : "";
    for (auto length = engine() % 12; length > 0; --length) {
      text += pieces[engine() % pieces.size()];
    }
    const std::string result = read_column(text);
    read += result.starts_with("data.csv:") ? 0 : 1;
    REQUIRE((result.starts_with("data.csv:") || result.ends_with(' ')));
  }
  CHECK(read > 10);
}

}  // namespace twinbench::tests
