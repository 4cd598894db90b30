#include "fuzz/protocol/catalogue.h"
#include "tools/command/implementation/checkout.h"
#include "tools/command/tests/support.h"

namespace wsfuzz {
namespace {

using Properties = CommandTest;

TEST_F(Properties, EachHasItsMutantsAndAllButThoseOfResourcesTheirTheorems) {
  const Json catalogue = Wsfuzz({"properties", "--json"}).json();
  ASSERT_EQ(catalogue.size(), kPropertyCount);
  for (const Json& property : catalogue) {
    EXPECT_FALSE(property["mutants"].empty()) << property["id"];
    const std::string id = property["id"];
    EXPECT_EQ(property["theorems"].empty(), id == "X-08" || id[0] == 'R');
  }
}

TEST_F(Properties, TheManualHoldsTheCurrentTable) {
  const Ended table = Wsfuzz({"properties", "--markdown"});
  ASSERT_THAT(table.output, testing::HasSubstr("| X-08 |"));
  EXPECT_NE(Read(InCheckout("docs/properties.md")).find(table.output),
            std::string::npos)
      << "paste in `wsfuzz properties --markdown`";
}

TEST_F(Properties, EachNamesAFunctionOfTheCore) {
  for (const Json& property : Wsfuzz({"properties", "--json"}).json()) {
    const std::string place = property["enforced_in"];
    const size_t colon = place.find(':');
    const std::string source = Read(InCheckout(place.substr(0, colon)));
    EXPECT_NE(source.find(place.substr(colon + 1) + "("), std::string::npos)
        << place;
  }
}

}  // namespace
}  // namespace wsfuzz
