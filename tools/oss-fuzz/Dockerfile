# For OSS-Fuzz, beside project.yaml and run_tests.sh in its projects/wsfuzz/.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04

# Lean comes from conda-forge, into a folder that any build user can read.
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/
ENV XDG_CACHE_HOME=/opt/cache

# Fill in the repository's URL.
RUN git clone --depth 1 https://example.invalid/wsfuzz.git "$SRC/wsfuzz"
WORKDIR $SRC/wsfuzz
# build.sh builds only what has changed, so it serves for cached rebuilds too.
RUN tools/oss-fuzz/prepare.sh \
  && ln -s wsfuzz/tools/oss-fuzz/build.sh "$SRC/build.sh" \
  && ln -s wsfuzz/tools/oss-fuzz/build.sh "$SRC/replay_build.sh"
COPY run_tests.sh $SRC/
