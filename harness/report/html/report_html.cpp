#include "report/html/report_html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/declarations.hpp"
#include "base/text.hpp"
#include "report/charts/run_figures.hpp"
#include "report/findings.hpp"
#include "report/html/page.hpp"
#include "report/html/provenance_html.hpp"
#include "report/labels.hpp"
#include "report/markup.hpp"
#include "report/settings_findings.hpp"

namespace twinbench::harness {
namespace {

std::string alarms_html(const RunRecord& run) {
  constexpr std::size_t most_named = 8;
  std::size_t count = 0;
  std::string items;
  for (const bool findings : {true, false}) {
    for (const CaseRecord& record : run.cases) {
      if ((record.status == Status::wrong || record.status == Status::failed) &&
          record.is_finding() == findings && ++count <= most_named) {
        items += html_around(
            "li", html_text("b", record.name) +
                      escape_xml(fmt::format(" is {}: {}", verdict_label(record),
                                             record.reason.substr(0, record.reason.find('\n')))));
      }
    }
  }
  std::string html;
  if (count > 0) {
    html += html_around(
        R"(div class="alarm" role="alert")",
        html_text("strong", fmt::format("✗ {} wrong or failed, and {} no speed-up.",
                                        count_of(count, "case") + (count == 1 ? " is" : " are"),
                                        count == 1 ? "has" : "have")) +
            html_around("ul", items) + R"(<a href="#checks">See all the checks</a>)");
  }
  std::vector<std::string> cautions = summarise_flags(run);
  if (const std::string state = state_label(run.header); !state.empty()) {
    cautions.insert(cautions.begin(),
                    "This run " + state + ". It has only some of the study's points.");
  }
  for (const std::string& caution : cautions) {
    html += html_text(R"(p class="caution")", caution);
  }
  return html;
}

std::string why_no_findings(const RunRecord& run) {
  if (run.header.check_only) {
    return "This run only checked answers, and has no times.";
  }
  const auto on_gpu = std::ranges::find_if(
      run.cases, [](const CaseRecord& record) { return record.device != cpu_device; });
  const std::string plain =
      "No point has a case that passed on each device, so this run cannot say whether the GPU is "
      "worth it";
  return on_gpu != run.cases.end() && on_gpu->status == Status::skipped
             ? fmt::format("{}. {} was skipped: {}.", plain, on_gpu->implementation, on_gpu->reason)
             : plain + '.';
}

std::string answer_html(const Answer& answer) {
  std::string paragraph = html_text("b", answer.verdict);
  for (const std::string& sentence : answer.evidence) {
    paragraph += html_text("span", sentence);
  }
  return html_around("p", paragraph);
}

std::string best_settings_html(const RunRecord& run) {
  const std::vector<BestSettings> all = best_settings(run);
  const auto draw = [&](std::size_t index) {
    const BestSettings& best = all[index];
    return html_around(
        "article", html_text("h3", "Best settings for " + settings_subject(best)) +
                       (best.has_winner
                            ? html_text("pre", "settings: " + values_as_yaml(best.example.settings))
                            : "") +
                       answer_html(describe_best(best)));
  };
  return excerpt(all.size(), "ranking", "div", draw).html;
}

std::string findings_html(const RunAnalysis& analysis, std::size_t charted_sweeps) {
  const std::vector<Finding> findings = make_findings(analysis);
  const auto draw = [&](std::size_t index) {
    const Finding& finding = findings[index];
    std::string html = html_around(
        "h3", finding.sweep < charted_sweeps
                  ? html_text(fmt::format(R"(a href="#sweep-{}")", finding.sweep), finding.subject)
                  : escape_xml(finding.subject));
    for (const Answer& answer : finding.answers) {
      html += answer_html(answer);
    }
    return html_around("article", html);
  };
  return alarms_html(analysis.run) + best_settings_html(analysis.run) +
         (findings.empty() ? html_text("p", why_no_findings(analysis.run))
                           : excerpt(findings.size(), "finding", "div", draw).html);
}

Excerpt sweeps_html(const RunAnalysis& analysis, const std::vector<Figure>& figures) {
  std::multimap<std::size_t, const Figure*> by_sweep;
  for (const Figure& figure : figures) {
    if (figure.topic == Topic::sweep) {
      by_sweep.emplace(figure.sweep, &figure);
    }
  }
  const auto draw = [&](std::size_t index) {
    const Sweep& sweep = analysis.sweeps[index].sweep;
    std::string charts;
    for (auto [entry, end] = by_sweep.equal_range(index); entry != end; ++entry) {
      charts += entry->second->draw();
    }
    if (sweep.axis.empty()) {
      return html_around(fmt::format(R"(div id="sweep-{}")", index), charts);
    }
    return html_around(fmt::format(R"(div class="sweep" id="sweep-{}")", index),
                       html_text("h3", sweep_title(sweep, analysis.run.header)) +
                           html_around(R"(div class="charts")", charts));
  };
  return excerpt(analysis.sweeps.size(), "sweep", R"(div class="charts")", draw);
}

std::string topic_html(const std::vector<Figure>& figures, Topic topic) {
  const auto [first, last] = std::ranges::equal_range(figures, topic, {}, &Figure::topic);
  const std::span own(first, last);
  return excerpt(own.size(), "chart", R"(div class="charts")",
                 [&](std::size_t index) { return own[index].draw(); })
      .html;
}

HtmlSection noted(const char* id, const char* title, const std::string& note,
                  const std::string& html) {
  return {id, title, html.empty() ? "" : html_text(R"(p class="note")", note) + html};
}

std::string table_html(const DataTable& table, std::string_view id) {
  return table.rows.empty() ? "" : html_table(table, id);
}

std::vector<HtmlSection> make_sections(const RunAnalysis& analysis,
                                       const std::vector<HtmlSection>& more) {
  const RunRecord& run = analysis.run;
  const std::vector<Figure> figures = plan_figures(analysis);
  const Excerpt sweeps = sweeps_html(analysis, figures);
  std::vector<HtmlSection> sections{
      {"findings", "Findings", findings_html(analysis, sweeps.count)},
      noted("charts", "Charts",
            "A mark is the median of the rounds of all seeds, and its whisker, where it is longer "
            "than the mark, a 95% interval. A shaded stretch brackets a crossover. Its rule is "
            "where the times meet if "
            "each is linear, which on logarithmic axes is not where the straight line crosses.",
            sweeps.html),
      noted("returns", "Return and time",
            "The time is a call's, shared among the moves of all its episodes. With one episode it "
            "is how long a decision takes.",
            topic_html(figures, Topic::returns)),
      noted("progress", "Cost and evaluations",
            "A time to the target is that of all runs, shared among those that reached it.",
            topic_html(figures, Topic::progress) + table_html(targets_table(run), "targets-table")),
      {"threads", "Thread scaling", topic_html(figures, Topic::threads)},
      noted("split", "Where the time goes",
            "Transfer is the total time less the compute time. Setup leaves out starting the GPU.",
            topic_html(figures, Topic::split)),
      {"batches", "Batches", topic_html(figures, Topic::batch)}};
  sections.insert(sections.end(), more.begin(), more.end());
  sections.insert(
      sections.end(),
      {noted("checks", "Checks", "A check passes if its value is at most its limit.",
             table_html(checks_table(run), "checks-table")),
       noted("cases", "Cases",
             "Times are for one call, with 95% intervals. Compute has the inputs on the device, "
             "total "
             "includes transfers, and device is the GPU's own time. " +
                 join(notes_on_times(run), " "),
             table_html(times_table(run, true), "cases-table")),
       noted("kernels", "Kernels",
             "A time is that of all the kernel's launches in one call, and the shape is that of "
             "the longest.",
             table_html(kernels_table(run), "kernels-table")),
       noted("limits", "Limits",
             "The best that this machine did on each device, with all cores. A case whose arrays "
             "stay in a cache can exceed the limit of memory.",
             table_html(limits_table(run.header), "limits-table")),
       {"provenance", "Provenance", provenance_html(run)}});
  return sections;
}

}  // namespace

std::string findings_html(const RunAnalysis& analysis) {
  return findings_html(analysis, 0);
}

std::string report_html(const RunAnalysis& analysis, const std::vector<HtmlSection>& more) {
  const RunHeader& header = analysis.run.header;
  std::vector<std::string> about{header.started};
  if (!header.commit.empty()) {
    about.push_back("commit " + short_commit(header));
  }
  for (const Machine& machine : header.machines) {
    if (std::ranges::count(about, hardware_of(machine)) == 0) {
      about.push_back(hardware_of(machine));
    }
  }
  about.push_back(format_statuses(analysis.run));
  return html_page(header.name, about, make_sections(analysis, more));
}

}  // namespace twinbench::harness
