// Mutations of the opening handshake: of its lines, its cuts and the strings of
// the application.

#include <algorithm>

#include "fuzz/base/strings.h"
#include "fuzz/mutator/head_values.h"
#include "fuzz/mutator/mutations.h"
#include "fuzz/mutator/scale.h"
#include "fuzz/mutator/values.h"
#include "fuzz/scenario/lift.h"

namespace wsfuzz {
namespace {

class HandshakeMutator {
 public:
  explicit HandshakeMutator(MutationContext& context)
      : context_(context),
        random_(context.random),
        role_(context.scenario.settings.role),
        handshake_(*context.scenario.settings.handshake) {}

  void Mutate() {
    using Self = HandshakeMutator;
    if (random_.OneIn(4)) {
      return (
          this->*random_.Pick({&Self::AddSubprotocols, &Self::AddString,
                               &Self::AddString, &Self::AddString, &Self::Recut,
                               &Self::Recut, &Self::ChooseHeadLimit,
                               &Self::ChooseHeadLimit, &Self::DropEdit}))();
    }
    // A subprotocol's line means most to a library that has one.
    const bool negotiates = random_.OneIn(7);
    if (negotiates && Application::Of(handshake_).subprotocols.empty()) {
      AddSubprotocols();
    }
    const bool has_protocol = !Application::Of(handshake_).subprotocols.empty();
    lines_ = LinesOf(handshake_, role_, has_protocol);
    (this->*(negotiates
                 ? &Self::Negotiate
                 : random_.Pick(
                       {&Self::SetField, &Self::SetField, &Self::SetField,
                        &Self::SetField, &Self::SetField, &Self::SetField,
                        &Self::RepeatField, &Self::RepeatField, &Self::SetStart,
                        &Self::SetStart, &Self::Respell, &Self::Respell,
                        &Self::DropLine, &Self::DropLine, &Self::BreakLine,
                        &Self::Pad, &Self::MutateLineBytes})))();
    SetLines(handshake_, role_, has_protocol, lines_);
  }

 private:
  std::string& AnyLine() { return random_.Pick(lines_); }
  std::string& AnyField() {
    return lines_[lines_.size() == 1 ? 0
                                     : random_.Between(1, lines_.size() - 1)];
  }
  void Insert(std::string line) {
    const size_t place = random_.Between(1, lines_.size());
    lines_.insert(lines_.begin() + static_cast<ptrdiff_t>(place),
                  std::move(line));
  }

  void SetStart() { lines_[0] = AnyStartLine(role_, random_); }

  void SetField() {
    const std::string_view name = AnyFieldName(role_, random_);
    Set(name, AnyValueOf(name, random_));
  }

  // One of the application's own subprotocols, or nearly one.
  void Negotiate() {
    std::vector<std::string> own = Application::Of(handshake_).subprotocols;
    std::string name = random_.Pick(own);
    if (random_.OneIn(3)) return Insert(Cat(http::kProtocol, ": ", name));
    if (!random_.OneIn(4)) name = NearMiss(name, random_);
    Set(http::kProtocol, random_.OneIn(4) ? Cat(AnySubprotocol(random_), ",",
                                                AnyBlanks(random_), name)
                                          : name);
  }

  void Set(std::string_view name, std::string_view value) {
    std::string line = Cat(name, ": ", value);
    const auto there = std::find_if(
        lines_.begin() + 1, lines_.end(), [&](const std::string& of) {
          return http::StartsWithName(of, Cat(name, ":"));
        });
    if (there == lines_.end()) return lines_.push_back(std::move(line));
    *there = std::move(line);
  }

  // A reader may look at only the first or the last of them.
  void RepeatField() {
    const std::string line = AnyField();
    const std::string name = line.substr(0, line.find(':'));
    Insert(random_.OneIn(4)
               ? line
               : Cat(name, ": ",
                     random_.OneIn(2) ? "a" : AnyValueOf(name, random_)));
  }

  // These change nothing of what a head means, but for a value's case.
  void Respell() {
    std::string& line = AnyField();
    const size_t colon = std::min(line.find(':'), line.size());
    const std::string name = line.substr(0, colon);
    const std::string value = Cat(http::Trimmed(
        std::string_view{line}.substr(std::min(colon + 1, line.size()))));
    switch (random_.Below(5)) {
      case 0:
        line = Cat(AnyCase(name, random_), ": ", value);
        break;
      case 1:
        line = Cat(name, ": ", AnyCase(value, random_));
        break;
      case 2:
        std::swap(line, AnyField());
        break;
      case 3:
        // An unknown field that a careless match takes for a known one.
        Insert(random_.OneIn(2) ? Cat("X-", name, ": a")
                                : Cat("X-A: ", name, ": a"));
        break;
      default:
        line = Cat(name, ":", AnyBlanks(random_), value, AnyBlanks(random_));
    }
  }

  void DropLine() {
    if (lines_.size() == 1) return;
    const size_t index = random_.Between(1, lines_.size() - 1);
    if (random_.OneIn(3)) {
      lines_.erase(lines_.begin() + static_cast<ptrdiff_t>(index));
      return;
    }
    // It is still there, but only for a reader that looks in the wrong place.
    std::string& line = lines_[index];
    const size_t colon = std::min(line.find(':'), line.size());
    line = !random_.OneIn(3)
               ? Cat("X-A: a",
                     random_.OneIn(3) ? AnyStrayBytes(random_)
                                      : random_.Pick({"\r", "\r", "\r\n ", ""}),
                     line)
               : NearMiss(line.substr(0, colon), random_) + line.substr(colon);
  }

  void BreakLine() {
    if (random_.OneIn(4)) {
      return Insert(Cat("X-A: a", AnyStrayBytes(random_), "b"));
    }
    std::string& line = AnyLine();
    const size_t colon = std::min(line.find(':'), line.size());
    const size_t place = random_.Pick(
        {size_t{0}, colon, colon, line.size(), random_.Below(line.size() + 1)});
    line.insert(place, random_.OneIn(3) ? " " : AnyStrayBytes(random_));
  }

  // A long line or many lines, which push what follows past a buffer's end.
  void Pad() {
    constexpr uint64_t kLongestPadding = 70000;
    const uint64_t exact = AnyExactSize(context_.experience, random_);
    const auto size = static_cast<size_t>(
        exact <= kLongestPadding && random_.OneIn(4) ? exact
                                                     : random_.Below(300));
    if (random_.OneIn(3)) {
      AnyLine().append(size, random_.Pick({'A', ' '}));
    } else if (random_.OneIn(4)) {
      std::string row = "X-A: a";
      for (size_t i = std::min<size_t>(size, 300); i > 0; --i) {
        row += "\r\nX-A: a";
      }
      Insert(row);
    } else {
      // The exact size is as often that of the whole head.
      const size_t rest = random_.OneIn(2) ? 0 : HeadSize() + 7;
      Insert("X-A: " + std::string(size - std::min(size, rest), 'a'));
    }
  }

  void MutateLineBytes() {
    std::string& line = AnyLine();
    if (!context_.mutate_bytes) {
      line = NearMiss(line, random_);
      return;
    }
    const size_t size = line.size();
    line.resize(size + 32);
    line.resize(context_.mutate_bytes(reinterpret_cast<uint8_t*>(line.data()),
                                      size, line.size()));
  }

  size_t HeadSize() const {
    return Bind(handshake_, role_,
                Bindings::ForServer(Application::Of(handshake_)))
        .bytes.size();
  }

  void Add(HandshakeEdit::Kind kind, std::string_view text) {
    handshake_.edits.push_back({kind, Fold(AsBytes(text))});
  }

  void AddSubprotocols() {
    do {
      Add(HandshakeEdit::Kind::kProtocol, AnySubprotocol(random_));
    } while (random_.OneIn(3));
  }

  void AddString() {
    using Kind = HandshakeEdit::Kind;
    const Kind kind =
        role_ == Role::kServer
            ? Kind::kField
            : random_.Pick({Kind::kPath, Kind::kHost, Kind::kOrigin,
                            Kind::kProtocol, Kind::kField});
    std::string text = kind == Kind::kPath     ? "/a?b"
                       : kind == Kind::kHost   ? "localhost:81"
                       : kind == Kind::kOrigin ? "http://localhost"
                       : kind == Kind::kField  ? "X-B: b"
                                               : "chat";
    if (random_.OneIn(2)) {
      // In a field, it may stand in the name too.
      text.insert(kind == Kind::kField && random_.OneIn(3) ? 3 : text.size(),
                  Cat(random_.Pick({"\r\n", "\r\n", "\n", "\r"}), kInjected,
                      random_.OneIn(2) ? ":1" : ""));
    } else if (random_.OneIn(2)) {
      text = kind == Kind::kPath    ? AnyTarget(random_)
             : kind == Kind::kHost  ? AnyHost(random_)
             : kind == Kind::kField ? Cat(AnyFieldName(role_, random_), ": a")
                                    : text + AnyStrayBytes(random_);
    }
    Add(kind, text);
  }

  void Recut() {
    const size_t size = HeadSize();
    switch (random_.Below(8)) {
      case 0:
        handshake_.stop =
            random_.OneIn(2)
                ? size - std::min<size_t>(size, random_.Between(1, 4))
                : random_.Below(size + 1);
        if (random_.OneIn(2)) context_.Insert(0, EndOfTransport{});
        break;
      case 1:
      case 2:
        handshake_.piece = random_.Below(random_.OneIn(2) ? 4 : size + 1);
        break;
      case 3:
      case 4:
        handshake_.tail = random_.Below(random_.OneIn(2) ? 6 : size + 1);
        break;
      default:
        handshake_.is_joined = !handshake_.is_joined;
        handshake_.stop.reset();
        if (context_.steps().empty()) AddTraffic(context_);
    }
  }

  void ChooseHeadLimit() {
    const size_t size = HeadSize();
    // The last line that fits may end a head that is valid without the rest.
    if (random_.OneIn(3)) Add(HandshakeEdit::Kind::kAdd, "X-A: aaaaaaaa");
    handshake_.limit = random_.Pick<uint64_t>(
        {size, Near(size, random_), size - std::min(size, random_.Below(40)),
         random_.Below(size + 1), kDefaultHeadLimit});
  }

  void DropEdit() {
    std::vector<HandshakeEdit>& edits = handshake_.edits;
    if (edits.empty()) return;
    edits.erase(edits.begin() +
                static_cast<ptrdiff_t>(random_.Below(edits.size())));
  }

  MutationContext& context_;
  Random& random_;
  const Role role_;
  Handshake& handshake_;
  std::vector<std::string> lines_;
};

}  // namespace

bool MutateHandshake(MutationContext& context) {
  if (!context.row().settings.Has(Setting::kHandshake)) return false;
  std::optional<Handshake>& handshake = context.scenario.settings.handshake;
  // Flaws pile up, and a head with two tells less than a head with one.
  constexpr size_t kFewEdits = 3;
  constexpr uint64_t kCheapHead = 1024;
  if (!handshake ||
      context.random.Below(handshake->edits.size() + 1) > kFewEdits ||
      context.random.Next() % (handshake->DataSize() + 1) > kCheapHead) {
    handshake.emplace();
  }
  HandshakeMutator(context).Mutate();
  return true;
}

}  // namespace wsfuzz
