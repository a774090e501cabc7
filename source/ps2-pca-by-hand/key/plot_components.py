from helpers.questions.plot_library import component_arrows

plot_components = component_arrows.plot_components
