# The objects of libcometune.so, so that the tests can use the devices' memory.
cometune_add_tests(bindings_tests cometune::bindings)
