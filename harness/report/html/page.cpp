#include "report/html/page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/installation.hpp"
#include "base/text.hpp"
#include "report/markup.hpp"

namespace twinbench::harness {
namespace {

std::string read_asset(const std::filesystem::path& path) {
  std::string text = read_system_file(path);
  if (text.empty()) {
    throw std::runtime_error("this installation lacks " + path.string());
  }
  return text;
}

}  // namespace

std::string html_page(const std::string& title, const std::vector<std::string>& about,
                      std::vector<HtmlSection> sections) {
  std::erase_if(sections, [](const HtmlSection& section) { return section.html.empty(); });
  std::ranges::stable_sort(sections, {},
                           [](const HtmlSection& section) { return section.alarm.empty(); });
  std::string links;
  std::string body;
  for (const HtmlSection& section : sections) {
    links += html_text(fmt::format(R"(a href="#{}")", section.id), section.title);
    body += html_around(fmt::format(R"(section id="{}")", section.id),
                        section.alarm + html_text("h2", section.title) + section.html) +
            '\n';
  }
  const std::filesystem::path assets = Installation::of_this_program().data() / "report";
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>{0} · twinbench</title>
<style>
{1}</style>
<script>
{2}</script>
</head>
<body>
<header><h1>{0}</h1><p class="note">{3}</p><nav>{4}</nav></header>
<main>
{5}</main>
</body>
</html>
)",
                     escape_xml(title), read_asset(assets / "report.css"),
                     read_asset(assets / "report.js"), escape_xml(join(about, " · ")), links, body);
}

}  // namespace twinbench::harness
