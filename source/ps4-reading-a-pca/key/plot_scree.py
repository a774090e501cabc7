from helpers.questions.plot_library import scree

plot_scree = scree.plot_scree
