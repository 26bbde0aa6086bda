package index

import (
	"cmp"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
)

// Past is an issue as some of its lines leave it. It is a copy, so queries may
// make one. Of what follows from other issues it has only the counts of children.
type Past struct {
	Node
	// Links are its dependencies, oldest first.
	Links []Edge

	ix         *Index
	text       textReplay
	lastImport event.Change
	decoder    event.Decoder
}

// Past returns the issue as it was before its first line.
func (ix *Index) Past(n *Node) *Past {
	p := &Past{Node: Node{UID: n.UID, ID: n.ID, born: cmp.Or(n.born, n.name), closed: n.closed, unfinished: n.unfinished}, ix: ix}
	p.restart()
	return p
}

func (p *Past) restart() {
	p.reset()
	p.name, p.parent, p.Links, p.text, p.lastImport = p.born, nil, nil, textReplay{}, event.Change{}
}

// Name is the id that it had been given.
func (p *Past) Name() string { return p.name }

// Text is that of the lines so far. The next Take may change it.
func (p *Past) Text() *event.Text { return &p.text.Text }

// Take goes on to one of the issue's later lines. One that was undone applies until its undo is taken.
func (p *Past) Take(next *event.Line) {
	p.lines = &line{Line: *next, next: p.lines}
	p.lines.Undone = false
	if next.Kind == event.Undo {
		p.replay()
	} else {
		p.apply(p.lines)
	}
}

func (p *Past) replay() {
	p.restart()
	p.markUndone()
	for _, l := range p.sortedLines(nil, anyKind) {
		p.apply(l)
	}
}

// TakeBack goes on as an undo of the lines with these keys would.
func (p *Past) TakeBack(keys []string) {
	undo := event.NewIssueEvent(event.Undo, p.Ref())
	undo.Lines = keys
	raw, _ := codec.Marshal(undo) // strings always encode
	p.Take(&event.Line{Raw: string(raw), Order: event.Never, Kind: event.Undo})
}

func (p *Past) apply(l *line) {
	var h event.Head
	_ = p.decoder.Decode(l.Kind.Log(), l.Raw, &h) // it decoded when it was added
	change := p.changeOf(&h, &p.lastImport)
	p.take(l, &h, &change)
	switch h.Kind {
	case event.Mutation, event.Import:
		p.text.take(&l.Line)
		if h.Terms.NewID != "" && h.Issue.UID != "" {
			p.name = h.Terms.NewID
		}
		if change.Set&event.FieldParent != 0 {
			p.parent = nil
		}
		if change.Set&event.FieldParent != 0 && change.Parent.ID != "" {
			p.parent = p.ix.meant(l, change.Parent)
		}
	case event.Edge:
		edge := newEdge(p.ix.meant(l, h.Link.To), l, &h.Link)
		p.Links = slices.DeleteFunc(p.Links, func(e Edge) bool { return e.Type == edge.Type && e.To.ID == edge.To.ID && e.To.UID == edge.To.UID })
		if !h.Link.Removed {
			p.Links = append(p.Links, edge)
		}
	default:
	}
}
