package service

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/diagram"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Graph implements rpc.API.
func (s *Service) Graph(ctx context.Context, p *rpc.GraphParams) (rpc.Diagram, error) {
	format := cmp.Or(strings.ToLower(p.Format), "mermaid")
	if err := crumb.OneOf("format", format, []string{"mermaid", "dot"}); err != nil {
		return rpc.Diagram{}, err
	}
	g, err := read(ctx, s, func(state *store.State) (diagram.Graph, error) {
		if p.ID != "" {
			root, err := findLive(state, p.ID)
			if err != nil {
				return diagram.Graph{}, err
			}
			return graphOf(surroundings(root)), nil
		}
		q := index.Query{Scope: index.UnfinishedIssues}
		if p.All {
			q.Scope = index.AllIssues
		}
		return graphOf(index.Take(state.Select(q, false), 0)), nil
	})
	if format == "dot" {
		return rpc.Diagram{Format: format, Text: g.DOT()}, err
	}
	if len(g.Links) > diagram.MermaidEdges {
		rpc.Warn(ctx, crumb.Warning{
			Message: fmt.Sprintf("this diagram has %d edges, and Mermaid draws at most %d", len(g.Links), diagram.MermaidEdges),
			Hint:    "name an epic, or use: cr graph --format dot",
		})
	}
	return rpc.Diagram{Format: format, Text: g.Mermaid()}, err
}

// surroundings returns an issue, its descendants, what depends on it, and all that the first two wait for.
func surroundings(root *index.Node) []*index.Node {
	nodes := append([]*index.Node{root}, root.Descendants()...)
	followed := map[*index.Node]bool{}
	var related []*index.Node
	for i := 0; i < len(nodes); i++ {
		if followed[nodes[i]] {
			continue
		}
		followed[nodes[i]] = true
		for _, e := range nodes[i].Edges() {
			if e.To.Live() && e.Type.CanWait() {
				nodes = append(nodes, e.To)
			} else if e.To.Live() && i == 0 {
				related = append(related, e.To)
			}
		}
	}
	return distinct(nodes, related, root.Dependents())
}

// graphOf returns the issues and the links among them.
func graphOf(nodes []*index.Node) (g diagram.Graph) {
	place := make(map[*index.Node]int, len(nodes))
	for i, n := range nodes {
		place[n] = i
		g.Boxes = append(g.Boxes, diagram.Box{ID: excerpt(n.ID, 250), Title: excerpt(n.Title, 120), Shade: shadeOf(n)})
	}
	for i, n := range nodes {
		if parent, drawn := place[n.ParentNode()]; drawn {
			g.Links = append(g.Links, diagram.Link{From: parent, To: i, Stroke: diagram.Contains})
		}
		for _, e := range n.Edges() {
			target, drawn := place[e.To]
			link := diagram.Link{From: target, To: i, Stroke: diagram.Precedes}
			switch {
			case !drawn || e.Type == crumb.ParentChild && e.To == n.ParentNode():
				continue
			case e.Type == crumb.Blocks:
			case e.Type == crumb.ParentChild:
				link.Stroke = diagram.Contains
			case e.Type.CanWait():
				link.Label = string(e.Type)
			default:
				link = diagram.Link{From: i, To: target, Stroke: diagram.Mentions, Label: excerpt(string(e.Type), 40)}
			}
			g.Links = append(g.Links, link)
		}
	}
	return g
}

func shadeOf(n *index.Node) diagram.Shade {
	switch {
	case !n.Unfinished():
		return diagram.Closed
	case n.Status == crumb.InProgress:
		return diagram.Started
	case n.Blocked():
		return diagram.Blocked
	case n.Ready():
		return diagram.Ready
	default:
		return diagram.Open
	}
}
