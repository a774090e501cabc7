from helpers.questions import Draw, Numbers, Question, problem

from .sections import HOW_MANY


@problem
def more_genes_than_samples(draw: Draw) -> list[Question]:
    samples = draw.given("samples", 12, lambda: draw.whole(8, 190))
    genes = draw.given("genes", 500, lambda: 100 * draw.whole(4, 90))
    gene_components = Numbers("gene_components", min(samples - 1, genes), "number of components", see=HOW_MANY)
    gene_components.mistake(
        "one_a_sample",
        samples,
        "One too many: this is the number of samples. Centred rows add up to zero, so N of them span at most "
        "N − 1 directions.",
    )
    gene_components.mistake(
        "one_a_gene",
        genes,
        "This is the number of genes. S has that many eigenvalues, but so few points cannot spread out in so "
        "many directions.",
    )
    gene_components.mistake(
        "genes_less_one",
        genes - 1,
        "This is the number of genes less one. The limit N − 1 counts the observations, which here are the samples.",
    )
    gene_components.mistake(
        "one_too_few",
        samples - 2,
        "One too few: this is the number of samples less two. Centring costs one direction, and nothing "
        "costs a second.",
    )
    gene_components.worked(
        f"The {samples} centred rows add up to zero, so they span at most {samples - 1} directions.",
        f"That is fewer than the {genes} variables, so at most {samples - 1} components have any variance.",
    )
    return [gene_components]
