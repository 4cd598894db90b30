# Fill in the three values that say example.invalid.
homepage: https://example.invalid/wsfuzz
main_repo: https://example.invalid/wsfuzz.git
primary_contact: contact@example.invalid
language: c++
base_os_version: ubuntu-24-04
fuzzing_engines:
  - libfuzzer
  - afl
sanitizers:
  - address
  - undefined
  - memory
architectures:
  - x86_64
  - i386
