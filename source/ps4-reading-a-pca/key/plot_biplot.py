from helpers.questions.plot_library import biplot

plot_biplot = biplot.plot_biplot
