package calls

// block is a part of a script in a language for which there is no parser: its extent, and what it is for.
type block struct {
	kind     blockKind
	name     string
	from, to int
	items    []item
}

type blockKind int

const (
	plainBlock blockKind = iota
	// openLoop runs on a condition, and listLoop through a list.
	openLoop
	listLoop
	// triedBlock has a handler that lets the script go on.
	triedBlock
	functionBlock
	// idleBlock runs in the background, or not at all.
	idleBlock
)

// maxBlockDepth is deeper than any script goes. What lies below counts as part of the block above.
const maxBlockDepth = 64

// item is a block, or else something to do at its site.
type item struct {
	block *block
	line  int
	read  func(site)
}

func (r *Reader) block(b *block, m marks, at site) {
	switch b.kind {
	case openLoop, listLoop:
		at = at.with(m.polling(b.from, b.to, b.kind == openLoop))
	case triedBlock:
		at = at.with(Tolerated)
	case functionBlock:
		function := File{Path: pathOf(b.name)}
		at = site{steps: &function.Steps, how: m.state(b.from, b.to)}
		defer func() { r.functions = append(r.functions, function) }()
	case idleBlock:
		return
	}
	for _, item := range b.items {
		if at.line = item.line; item.block != nil {
			r.block(item.block, m, at)
		} else {
			item.read(at)
		}
	}
}
