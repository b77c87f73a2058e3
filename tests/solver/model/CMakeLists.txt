cometune_add_tests(model_tests cometune::model)
