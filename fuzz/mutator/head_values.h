// Random parts of heads, which lean toward what a check that is nearly right
// would get wrong. Each may be valid or not.

#ifndef WSFUZZ_FUZZ_MUTATOR_HEAD_VALUES_H_
#define WSFUZZ_FUZZ_MUTATOR_HEAD_VALUES_H_

#include <string>
#include <string_view>

#include "fuzz/base/random.h"
#include "fuzz/scenario/targets.h"

namespace wsfuzz {

// `word` with another case, a byte more or less, or a stranger beside it.
std::string NearMiss(std::string word, Random& random);
std::string AnyCase(std::string text, Random& random);
std::string AnyBlanks(Random& random);
// A byte or two that end a line for some readers, or that no line may hold.
std::string AnyStrayBytes(Random& random);

std::string AnyStartLine(Role receiver, Random& random);
std::string AnyTarget(Random& random);
std::string AnyHost(Random& random);
std::string AnySubprotocol(Random& random);
// The name of a field that an endpoint may look at; a value for that name.
std::string_view AnyFieldName(Role receiver, Random& random);
std::string AnyValueOf(std::string_view name, Random& random);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MUTATOR_HEAD_VALUES_H_
