wsfuzz_add_layer(ipc USES wsfuzz_monitors)
