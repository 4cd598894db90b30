wsfuzz_add_layer(trace USES wsfuzz_scenario)
