from helpers.questions.plot_library import explained_curves

plot_explained = explained_curves.plot_explained
