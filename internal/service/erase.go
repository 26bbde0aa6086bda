package service

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/erase"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Erase implements rpc.API. The erasure is durable before any file is
// overwritten, so from then on no answer has the text, and erasing again finishes the job.
func (s *Service) Erase(ctx context.Context, p *rpc.EraseParams) (rpc.EraseResult, error) {
	if (p.ID == "") == (strings.Trim(p.Text, "* \t\r\n") == "") {
		return rpc.EraseResult{}, crumb.Errorf(crumb.Invalid, "erase takes either the text to erase, or the id of a deleted issue").
			WithHint("for example: cr erase --text-file secret.txt")
	}
	e := &eraser{params: p, result: rpc.EraseResult{DryRun: p.DryRun, Issues: []string{}}}
	err := s.store.Append(ctx, func(state *store.State) (event.Batch, error) {
		rpc.Warn(ctx, state.Warnings...)
		if err := e.search(s.store, state); err != nil || p.DryRun {
			return event.Batch{}, err
		}
		return e.lines(state)
	}, nil)
	if err != nil {
		return rpc.EraseResult{}, err
	}
	if e.fixed > 0 && e.issue != nil {
		rpc.Warn(ctx, crumb.Warning{Message: fmt.Sprintf("the keys of the issue's metadata stay, and only their values are erased (lines: %d)", e.fixed)})
	} else if e.fixed > 0 {
		rpc.Warn(ctx, crumb.Warning{Message: fmt.Sprintf("the text stays where it is part of an id, a key, a time, a status or a number (lines: %d)", e.fixed)})
	}
	if !p.DryRun {
		err = s.store.Scrub(ctx, e.pieces...)
	}
	if !p.DryRun && e.issue != nil { // its lines may not have its uid
		err = errors.Join(err, s.store.RunFiles().DropTranscript(e.issue.UID))
	}
	return e.result, err
}

// eraser finds what one erase must mask. It reads the files, since they also have the lines that count for nothing.
type eraser struct {
	params *rpc.EraseParams
	result rpc.EraseResult
	// issue is the one to erase whole, or nil.
	issue *index.Node
	// pieces are to go from whatever is not an event.
	pieces []string
	// masks are by how the erasure names its issue. The zero Ref has those of lines that belong to none.
	masks map[event.Ref][]event.Mask
	order []event.Ref
	// fixed counts the lines that have the text where it cannot be masked.
	fixed int
}

func (e *eraser) search(st *store.Store, state *store.State) error {
	known, err := st.Erasures()
	if err != nil {
		return err
	}
	if err := e.aim(state); err != nil {
		return err
	}
	spellings, found := erase.Spellings(e.params.Text), false
	for log := range event.LogCount {
		data, err := os.ReadFile(st.Workspace().SteadyLog(log))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for _, line := range (jsonl.Block{Data: data}).Lines() {
			found = e.look(state, known, log, codec.Shared(line), spellings) || found
		}
	}
	for _, path := range st.SideFiles() {
		if data, _ := os.ReadFile(path); e.issue == nil && erase.Mentions(codec.Shared(data), spellings) {
			e.result.Files++
		}
	}
	slices.Sort(e.result.Issues)
	e.result.Issues, e.result.OutOfReach = slices.Compact(e.result.Issues), outOfReach(state.Config.Storage)
	switch {
	case found || e.issue != nil || e.result.Files > 0:
		return nil
	case e.fixed > 0:
		return crumb.Errorf(crumb.Refused, "the text is only part of ids, keys, times, statuses or numbers, which cannot be erased")
	}
	return crumb.Errorf(crumb.NotFound, "no event and no file of this tracker has that text").
		WithHint("it must match to the letter; if another clone has it, first run: cr sync")
}

func (e *eraser) aim(state *store.State) (err error) {
	e.masks = map[event.Ref][]event.Mask{}
	if e.params.ID == "" {
		e.pieces = []string{e.params.Text}
		return nil
	}
	e.issue, err = find(state, e.params.ID)
	if crumb.IsKind(err, crumb.NotFound) {
		return crumb.AsError(err).WithHint("to erase a piece of text, use: cr erase --text-file FILE")
	} else if err == nil && e.issue.Live() {
		return crumb.Errorf(crumb.Refused, "cannot erase %s: only a deleted issue can lose all its text", e.issue.ID).
			WithHint("first run: cr delete %s", e.issue.ID)
	}
	return err
}

// look notes what a line must lose, and reports whether the file still has any of it.
func (e *eraser) look(state *store.State, known *erase.Set, log event.Log, stored string, spellings []string) bool {
	line := known.Apply(log, stored)
	if e.issue == nil && !strings.Contains(line, `\`) && !erase.Mentions(line, spellings) {
		return erase.Mentions(stored, spellings)
	}
	if codec.Check([]byte(line)) != nil {
		return e.lookDamaged(line, spellings)
	}
	var h event.Head
	_ = new(event.Decoder).Decode(log, line, &h) // a line with a bad value travels too, and names its issue as far as it can
	owner, ranges := state.IssueOf(&h), []codec.Span(nil)
	hasOutput := false
	if e.issue == nil {
		ranges = erase.Find(line, spellings)
	} else if owner == e.issue || h.Issue.ID == "" && strings.Contains(line, `"id":"`+e.issue.Ref().ID+`"`) {
		// A try's output goes with the erasure that names its line, even if that has no text left.
		_, whole := known.Exposed(log, line)
		ranges, hasOutput = erase.All(line), h.Kind == event.Gate && whole == ""
		if strings.Contains(line, `"metadata":{"`) && !strings.Contains(line, `"metadata":{"gate":`) {
			e.fixed++
		}
	}
	if e.issue == nil && erase.Mentions(erase.Masked(line, ranges), spellings) {
		e.fixed++
	}
	if len(ranges) == 0 && !hasOutput {
		return line != stored && len(erase.Find(stored, spellings)) > 0
	}
	var ref event.Ref
	if owner != nil {
		ref = event.Ref{ID: h.Issue.ID, UID: owner.Ref().UID}
		e.result.Issues = append(e.result.Issues, owner.ID)
	}
	if e.masks[ref] == nil {
		e.order = append(e.order, ref)
	}
	e.masks[ref] = append(e.masks[ref], known.Mask(log, line, ranges))
	e.result.Events++
	return true
}

// lookDamaged is look for a line that is not JSON, which never leaves this clone.
func (e *eraser) lookDamaged(line string, spellings []string) (found bool) {
	if e.issue == nil {
		found = erase.Mentions(line, spellings)
	} else if _, rest, ours := strings.Cut(line, `id":"`+e.issue.Ref().ID+`"`); ours && strings.Trim(rest, "*") != "" {
		e.pieces, found = append(e.pieces, rest), true
	}
	if found {
		e.result.Events++
	}
	return found
}

// lines returns the erasures. They are no transaction: each had better count without the others.
func (e *eraser) lines(state *store.State) (batch event.Batch, err error) {
	for _, ref := range e.order {
		for masks := range slices.Chunk(e.masks[ref], 1000) {
			erasure := event.NewIssueEvent(event.Erasure, ref)
			erasure.Masking = event.Masking{Masks: masks, Whole: e.issue != nil}
			erasure.Sign(event.RandomID(), event.At(state.Now), event.Envelope{Actor: Actor(e.params.Actor)})
			err = errors.Join(err, batch.Add(erasure))
		}
	}
	return batch, err
}

func outOfReach(storage workspace.Storage) []string {
	places := []string{
		"files that were imported or exported",
		"the titles and messages of commits",
		"edits that this clone has not received yet: sync first, and erase again",
		"git's stashes, if git stash --all took the logs",
		"clones that never sync again",
		"git's unreachable objects, until git gc --prune=now",
		"the host's caches and backups, and any remote that this clone no longer syncs with",
	}
	if storage == workspace.InTree {
		return append([]string{"earlier commits of the logs, and other worktrees, since this tracker travels with the code"}, places...)
	}
	return places
}
