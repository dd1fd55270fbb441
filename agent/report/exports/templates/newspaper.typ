// A news edition.
#import "text.typ": ink, muted
#import "parts.typ": isolated, parts, rule, sans, wash
#import "frame.typ": appendix, back-matter, frame

#let red = rgb("#a3261e")
#let gutter = 18pt

#let masthead(data) = {
  set align(center)
  set par(justify: false, leading: 0.1em)
  let size = if data.title.clusters().len() > 26 { 28pt } else { 46pt }
  show title: it => block(below: 12pt, text(size, weight: "bold", it.body))
  title(data.title)
  block(width: 100%, stroke: (top: 2.2pt + ink, bottom: 0.5pt + ink), inset: (y: 6pt), below: 16pt, sans(data, 8pt, grid(
    columns: (auto, 1fr),
    column-gutter: 2em,
    align: (start, end),
    strong(data.subtitle), isolated(data, data.tally),
  )))
}

#let kicker(data, words) = sans(data, 7.5pt, weight: "bold", fill: red, upper(words))

// Typst fills one column before it starts the next, so short text is given a height to share.
#let balanced(count, chapter, body) = if chapter.parts.any(part => part.kind != "paragraph") { body } else {
  layout(room => {
    set text(costs: (widow: 0%, orphan: 0%))
    let width = (room.width - gutter * (count - 1)) / count
    let height = measure(body, width: width).height / count + (1em + par.leading).to-absolute()
    block(height: if height < 9cm { height } else { auto }, breakable: height >= 9cm, columns(count, gutter: gutter, body))
  })
}

#let story(data, chapter, size, count: 1, desk: true) = {
  block(sticky: true, below: 9pt, {
    set par(justify: false)
    if desk and chapter.desk != "" { block(below: 6pt, kicker(data, chapter.desk)) }
    show heading: set text(size: size)
    show heading: set block(above: 0pt, below: 7pt)
    // Readers name a story by its number when they ask for more.
    heading(if chapter.number != "" { text(muted, weight: "regular", chapter.number + ". ") } + chapter.heading)
    if chapter.byline != "" { sans(data, 7pt, fill: muted, isolated(data, chapter.byline)) }
  })
  if count == 1 { parts(data, chapter) } else { balanced(count, chapter, parts(data, chapter)) }
}

#let side-by-side(widths, ..cells) = grid(
  columns: widths,
  column-gutter: gutter,
  row-gutter: 9pt,
  ..cells,
)

// Rows of up to `most`, as even as they can be: seven become three, two and two.
#let rows(items, most) = {
  let left = calc.ceil(items.len() / most)
  while left > 0 {
    let count = calc.ceil(items.len() / left)
    (items.slice(0, count),)
    items = items.slice(count)
    left -= 1
  }
}

// A row moves to the next page whole, unless that would leave a large hole.
#let band(ruled: true, body) = layout(room => block(
  width: 100%,
  breakable: measure(body, width: room.width).height > 9cm,
  stroke: if ruled { (top: 0.5pt + ink) },
  inset: (top: if ruled { 10pt } else { 0pt }),
  body,
))

#let desk-row(data, row) = {
  let heads = ()
  for chapter in row {
    if heads.len() > 0 and heads.last().desk == chapter.desk { heads.last().span += 1 } else {
      heads.push((desk: chapter.desk, span: 1))
    }
  }
  // Apart from the stories, or their rule would be drawn again through the text on the next page.
  block(sticky: true, below: 9pt, side-by-side((1fr,) * row.len(), ..heads.map(head => grid.cell(
    colspan: head.span,
    stroke: (top: 1.6pt + ink, bottom: 0.4pt + rule),
    inset: (y: 5pt),
    kicker(data, head.desk),
  ))))
  side-by-side(
    (1fr,) * row.len(),
    ..row.map(chapter => story(data, chapter, 13pt, count: if row.len() == 1 { 3 } else { 1 }, desk: false)),
  )
}

#let newspaper(data) = {
  show: frame.with(data, margin: (x: 1.6cm, top: 1.6cm, bottom: 2cm), size: 10pt)
  set par(justify: not data.rtl)
  show heading: set text(size: 13pt)
  masthead(data)
  let paper = data.paper
  let lead = paper.lead.map(chapter => story(data, chapter, 25pt, count: 2)).join()
  let note = paper.note.map(chapter => block(width: 100%, fill: wash, inset: 11pt, {
    set par(justify: false)
    story(data, chapter, 13pt)
  })).join()
  if lead != none and note != none { side-by-side((2fr, 1fr), lead, note) } else { lead + note }
  for row in rows(paper.featured, 3) + () {
    v(14pt, weak: true)
    let count = if row.len() == 1 { 3 } else { 1 }
    band(side-by-side((1fr,) * row.len(), ..row.map(chapter => story(data, chapter, 16pt, count: count))))
  }
  for row in rows(paper.desks.values().flatten(), 3) + () {
    v(18pt, weak: true)
    band(ruled: false, desk-row(data, row))
  }
  for chapter in paper.back {
    v(18pt, weak: true)
    band(story(data, chapter, 13pt))
  }
  back-matter(data)
  appendix(data)
}
