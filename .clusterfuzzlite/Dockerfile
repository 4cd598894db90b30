# For ClusterFuzzLite, which builds it with the checkout as its context.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04

# Lean comes from conda-forge, into a folder that any build user can read.
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/
ENV XDG_CACHE_HOME=/opt/cache

COPY . $SRC/wsfuzz
WORKDIR $SRC/wsfuzz
RUN tools/oss-fuzz/prepare.sh
COPY .clusterfuzzlite/build.sh $SRC/
