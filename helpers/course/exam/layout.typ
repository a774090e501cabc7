// The look of a printed exam. pages.py and printing.py call these functions.
#let faint = 0.4pt + luma(150)
#let horizontalrule = line(length: 100%, stroke: faint)

#let sheet(label: "", paper: "a4", size: 10.5, answered: false, body) = {
  set document(title: label, date: none)
  set page(paper: paper, margin: (x: 1.9cm, top: 2.2cm, bottom: 1.7cm), header: context {
    set text(9.5pt)
    strong(label)
    if answered and here().page() > 1 [#h(1fr) Student id: #box(width: 4cm, stroke: (bottom: faint))]
    h(1fr)
    counter(page).display("1 / 1", both: true)
  })
  set text(size * 1pt)
  set table(stroke: (_, y) => (bottom: if y == 0 { 0.6pt } else { faint }), inset: (x: 6pt, y: 0.42em))
  show table: set align(left)
  show figure.where(kind: table): it => { show align: inner => inner.body; it.body }
  set math.mat(column-gap: 0.9em)
  // A matrix in a line of text makes room for itself.
  show math.equation.where(block: false): it => if "mat(" in repr(it) {
    set text(top-edge: "bounds", bottom-edge: "bounds")
    it
  } else { it }
  show raw.where(block: true): set block(fill: luma(244), inset: 7pt, width: 100%, breakable: false)
  show heading.where(level: 2): it => { if answered { pagebreak(weak: true) }; it }
  show heading: set block(above: 1.2em, below: 0.8em)
  body
}

#let identity() = grid(
  columns: (auto, 3fr, auto, 2fr), column-gutter: 8pt, align: bottom,
  [Name], box(width: 100%, height: 1.2cm, stroke: (bottom: 0.6pt)),
  [Student id], box(width: 100%, height: 1.2cm, stroke: (bottom: 0.6pt)),
)

// A box on the first page for the marks of each question. `listed` is JSON: a list of [number, points].
#let marks(listed: "") = block(above: 2em, breakable: false)[
  #set text(9pt)
  For the marker
  #grid(columns: (1fr,) * 11, inset: 5pt, ..(json(bytes(listed)).map(((number, points)) => grid.cell(stroke: faint)[
    *#number* #v(0.5cm) #h(1fr) / #points
  ])))
]

#let plot(svg: "", alt: "") = align(center, scale(78%, reflow: true, image(bytes(svg), alt: alt)))

// A question stays on one page. In a key, one that is longer than a page may go on.
#let question(number: "", breakable: false, body) = {
  layout(page => {
    let is-long = measure(body, width: page.width).height > page.height
    if is-long and not breakable { panic("question " + number + " is longer than a page. Split it in two.") }
    block(breakable: is-long, width: 100%, above: 1.4em, body)
  })
  if not breakable { v(1fr) }
}

#let lines(points: 1) = for _ in range(calc.min(20, int(2 + 2 * points))) {
  block(above: 0pt, below: 0pt, width: 100%, height: 0.8cm, stroke: (bottom: faint))
}

// The boxes come first, so that the room to work joins what is left of the page.
#let answer(points: 0, rows: 1, columns: 1, form) = {
  let height = if points > 0 { calc.max(calc.clamp(1.5 * points, 3, 12) + 0.5, rows) * 1cm } else { auto }
  let boxes = grid(columns: (2.1cm,) * columns, rows: (0.95cm,) * rows, stroke: 0.6pt, ..([],) * (rows * columns))
  let labelled = grid(columns: 2, column-gutter: 8pt, align: right + horizon, text(9pt, form), boxes)
  block(width: 100%, height: height, align(right, labelled))
}

#let solution(body) = block(stroke: (left: 2pt + luma(120)), inset: (left: 9pt, y: 3pt), width: 100%, body)

