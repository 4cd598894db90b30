# The harness's tests. Their sources stand beside what they test.
