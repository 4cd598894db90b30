// Defines NAME_is_guided if it is compiled for fuzzing, else NAME_is_original.
#define JOIN(a, b) a##b
#define MARK(name, ending) int JOIN(name, ending) = 1

#if __has_feature(address_sanitizer) && __has_feature(coverage_sanitizer) && \
    ADDED_LATER
MARK(NAME, _is_guided);
#else
MARK(NAME, _is_original);
#endif
