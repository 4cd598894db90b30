#include "absl/strings/str_join.h"
#include "tools/command/commands/measuring/commands.h"
#include "tools/command/implementation/checkout.h"
#include "tools/command/implementation/mutant_list.h"
#include "tools/command/support/console.h"
#include "tools/command/support/json.h"

namespace wsfuzz {
namespace {

absl::StatusOr<Json> CatalogueWithMutants() {
  ASSIGN_OR_RETURN(const std::string text,
                   ReadFile(InCheckout("fuzz/catalogue.json")));
  ASSIGN_OR_RETURN(const std::vector<Mutant> mutants, ListMutants());
  Json catalogue = Json::parse(text);
  for (Json& property : catalogue) {
    property["mutants"] = Json::array();
    for (const Mutant& mutant : mutants) {
      if (property["id"] == mutant.expected[0]) {
        property["mutants"].push_back(mutant.name);
      }
    }
  }
  return catalogue;
}

std::string TheoremsOf(const Json& property) {
  if (property["monitor_only"]) return "monitor only";
  const std::vector<std::string> names = property["theorems"];
  return absl::StrJoin(names, ", ");
}

std::string SectionOf(const Json& property) {
  const int rfc = property.value("rfc", 6455);
  return Cat(rfc == 6455 ? "" : Cat("RFC ", rfc, ", "),
             property["section"].get<std::string>());
}

std::string CatalogueAsText(const Json& catalogue) {
  std::vector<Row> rows = {
      {"ID", "Property", "RFC 6455", "Mutants", "Theorem"}};
  for (const Json& property : catalogue) {
    rows.push_back({property["id"], property["name"], SectionOf(property),
                    Cat(property["mutants"].size()), TheoremsOf(property)});
  }
  return Table("lllrl", rows);
}

std::string CatalogueAsMarkdown(const Json& catalogue) {
  std::string table = "| ID | Property | RFC 6455 |\n|---|---|---|\n";
  for (const Json& property : catalogue) {
    const auto field = [&](const char* key) {
      return property[key].get<std::string>();
    };
    table += Cat("| ", field("id"), " | **", field("name"), ".** ",
                 field("statement"), " | ", SectionOf(property), " |\n");
  }
  return table;
}

}  // namespace

ExitOr PropertiesCommand(const PropertiesOptions& options) {
  ASSIGN_OR_RETURN(const Json catalogue, CatalogueWithMutants());
  Print(options.json       ? JsonLine(catalogue)
        : options.markdown ? CatalogueAsMarkdown(catalogue)
                           : CatalogueAsText(catalogue));
  return Exit::kClean;
}

}  // namespace wsfuzz
