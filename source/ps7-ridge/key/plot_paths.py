from helpers.questions.plot_library import ridge_paths

plot_paths = ridge_paths.plot_paths
