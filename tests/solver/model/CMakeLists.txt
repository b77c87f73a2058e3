cometune_add_tests(model_tests cometune::model)
set_target_properties(model_tests PROPERTIES UNITY_BUILD ON)
