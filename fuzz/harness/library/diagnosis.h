// From what a library was seen to do to the cause of it. The judge knows only
// one run, so the cause is found by playing variants of that run.

#ifndef WSFUZZ_FUZZ_HARNESS_LIBRARY_DIAGNOSIS_H_
#define WSFUZZ_FUZZ_HARNESS_LIBRARY_DIAGNOSIS_H_

#include <vector>

#include "fuzz/harness/library/trial.h"

namespace wsfuzz::library {

using Findings = std::vector<Finding>;

class Diagnosis {
 public:
  // `script` showed `symptom`.
  Diagnosis(const Executor& executor, const Script& script, Finding symptom,
            int handovers = 0);

  // The findings that account for the symptom. There are several only if a
  // frame broke several rules and each is confirmed alone, and none if the
  // library proves to have done no wrong.
  Findings Run() &&;

 private:
  // Each step gives the findings of a simpler run that accounts for this one,
  // or else nothing.

  // diagnosis.cc: for any symptom.
  Findings CheckPayloads();
  Findings PlayFrameByFrame();
  Findings CheckWhereMustsApply();
  Findings CheckLimit();
  // Makes `cause`, a finding of `trial`, stand for this one. It may be null.
  Findings HandOver(const Trial& trial, const Finding* cause) const;
  void Absorb(Finding& cause) const;
  bool Explains(const Finding& other, bool lacks_calls) const;
  void EndListAt(const Finding& finding);
  void NameCauseOfMisdelivery();

  // invalid_frame.cc: for a run in which an invalid frame came.
  bool IsItsWayOfRefusing() const;
  Findings CheckCloseCode();
  Findings CheckInvalidFrame();
  bool IsAboutInvalidFrame() const;
  bool WasRefusedAfterAll() const;
  bool HasIgnoredFailure() const;
  void NameActsAfterFailing();
  Findings CheckValidTwin(const FrameList& list) const;
  Findings CheckReceiversRule() const;
  Findings CheckEachRule(const FrameList& list) const;
  Findings CheckCodeForAnyRule();

  const Executor& executor_;
  const Profile& profile_;
  const Script& script_;
  Finding finding_;
  const int handovers_;
  FrameList list_;  // The simplest run so far that shows the finding.
};

}  // namespace wsfuzz::library

#endif  // WSFUZZ_FUZZ_HARNESS_LIBRARY_DIAGNOSIS_H_
