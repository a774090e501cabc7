from helpers.questions.plot_library import rmsep_curve

plot_rmsep = rmsep_curve.plot_rmsep
