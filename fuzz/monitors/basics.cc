// B-01 to B-03: the kernels and the length encoding.

#include "fuzz/base/strings.h"
#include "fuzz/monitors/monitors.h"
#include "fuzz/monitors/queries.h"
#include "fuzz/protocol/unicode.h"

namespace wsfuzz::monitor {
namespace {

void RequireBytes(ByteView observed, ByteView expected, std::string_view clause,
                  Judge& judge) {
  if (Equal(observed, expected)) return;
  judge.Report({CommonPrefix(observed, expected) + 1}, clause,
               Contrast(expected, observed), Contrast(observed, expected));
}

void RequireEncoding(const Encoding& encoding, const Trace& trace, Moment at,
                     Judge& judge) {
  Bytes expected;
  AppendHeader(expected, encoding.header);
  if (encoding.payload) {
    AppendMasked(expected, *encoding.payload, encoding.header.key);
  }
  const Record* written = trace.Find(Event::kSent, at);
  if (encoding.header.length > INT64_MAX || expected.size() > encoding.room) {
    if (written) {
      judge.Report(at, "wrongly encoded", "refused, with nothing written");
    }
    return;
  }
  const ByteView observed = written ? trace.DataOf(*written) : ByteView();
  if (!Equal(observed, expected)) {
    judge.Report(
        at, written ? "wrong encoding" : "wrongly refused",
        Cat(Describe(encoding.header), ": ", Contrast(expected, observed)),
        written ? Contrast(observed, expected) : "");
  }
}

void RequireDecoding(const EncoderRun::Decoding& decoding, Judge& judge) {
  const Header& header = decoding.header;
  const Record* decoded = decoding.trace.First(Event::kHeader);
  const bool is_the_one =
      header.form == ShortestForm(header.length) && header.length <= INT64_MAX;
  if (is_the_one
          ? decoded && ParseHeader(decoding.trace.DataOf(*decoded)) == header
          : !decoded) {
    return;
  }
  const std::span<const Record> records = decoding.trace.records();
  judge.Report(
      {0, decoding.call},
      is_the_one ? "wrongly decoded" : "second encoding accepted",
      Cat(is_the_one ? "" : "a failure on ", "header ", Describe(header)),
      records.empty() ? "nothing" : Describe(decoding.trace, records[0]));
}

void RequireValidation(ByteView text, Moment due, bool is_valid,
                       const Trace& trace, Judge& judge) {
  const Record& result = trace.records()[0];
  const bool accepted = result.event == Event::kText;
  if (result.at == due && accepted == is_valid) {
    if (accepted) {
      RequireBytes(trace.DataOf(result), text, "text changed", judge);
    }
    return;
  }
  const bool is_lax = result.at > due || (result.at == due && accepted);
  const auto describe = [](bool valid, Moment at) {
    if (valid) return Cat("the text accepted");
    return at.call == 0 ? Cat("a refusal of ", Describe(at))
                        : Cat("a refusal at the end");
  };
  judge.Report(std::min(result.at, due),
               is_lax ? "wrongly accepted" : "wrongly refused",
               describe(is_valid, due), describe(accepted, result.at));
}

}  // namespace

// Masking is XOR with the key, in any pieces, and masking again undoes it.
void B01(const MaskRun& run, Judge& judge) {
  const Bytes& plain = run.script.wire;
  if (!plain.empty()) judge.Exercised();
  Bytes masked;
  AppendMasked(masked, plain, run.script.settings.keys_in_use()[0]);
  RequireBytes(run.trace.DataOf(run.trace.records()[0]), masked, "wrong bytes",
               judge);
  RequireBytes(run.masked_again, plain, "wrong bytes", judge);
}

// The encoder writes the shortest form. The decoder takes that and no other.
void B02(const EncoderRun& run, Judge& judge) {
  for (size_t i = 0; i < run.encodings.size(); ++i) {
    judge.Exercised();
    RequireEncoding(run.encodings[i], run.trace, {0, i + 1}, judge);
  }
  for (const auto& decoding : run.decodings) RequireDecoding(decoding, judge);
}

// A valid header decodes to the length that it holds.
void B02OfDecoder(const Run& run, Judge& judge) {
  for (const Frame& frame : run.parse.received.frames) {
    const Record* decoded =
        run.trace.Find(Event::kHeader, {frame.header_end()});
    if (!decoded) continue;
    judge.Exercised();
    if (ParseHeader(run.trace.DataOf(*decoded)).length != frame.header.length) {
      return judge.Report(decoded->at, "wrongly decoded",
                          Cat("header ", Describe(frame.header)));
    }
  }
}

// The validator stops at the first hopeless byte, and accepts all other texts
// that end between characters.
void B03(const Utf8Run& run, Judge& judge) {
  const Bytes& text = run.script.wire;
  if (!text.empty()) judge.Exercised();
  Utf8Reader reader;
  const size_t viable = reader.Read(text);
  const bool is_viable = viable == text.size();
  const Moment due = is_viable ? EndOfText(text.size()) : Moment{viable + 1};
  const bool is_valid = is_viable && !reader.inside_character();
  RequireValidation(text, due, is_valid, run.trace, judge);
  RequireValidation(text, due, is_valid, run.unmasking, judge);
}

}  // namespace wsfuzz::monitor
