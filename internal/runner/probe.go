package runner

import (
	"context"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

const probePrompt = "This is a test of whether you can work here. Write {} to the file `" + resultName +
	"` in the folder where you started (`$CRUMBS_RESULT`). Do nothing else, and then stop.\n"

// probe asks an agent only to write its result file.
func (s *site) probe(ctx context.Context, script string, at commit) (*failure, error) {
	alone := &site{run: s.run, tree: s.tree}
	if failed, err := alone.setUp(ctx, at); failed != nil || err != nil {
		return failed, err
	}
	t, err := alone.ask(ctx, script, rpc.NextResult{Phase: "probe", Attempt: 1, Prompt: probePrompt}, min(time.Duration(s.Timeout), probeLimit))
	switch {
	case err != nil:
		return nil, err
	case t.failed != nil && (t.isWhole || !t.hasReported):
		t.failed.reason += " in a probe"
		return t.failed, nil
	case !t.hasReported:
		return &failure{reason: "the agent did not write CRUMBS_RESULT in a probe", output: t.output}, nil
	}
	return nil, nil
}

// rideOut finds out whether a phase failed for an outage, and if so waits until that is over. outages is their number when the phase began.
func (s *site) rideOut(ctx context.Context, script string, at commit, outages int) (wasOut bool, err error) {
	if s.outage.hasBegunSince(outages) {
		return true, nil
	}
	failed, err := s.probe(ctx, script, at)
	if failed == nil || !s.outage.begin(outages) {
		return failed != nil || s.outage.hasBegunSince(outages), err
	}
	var gaveUp error
	defer func() { s.outage.end(gaveUp) }()
	for asked := time.Now(); failed != nil; {
		pause := s.outage.nextPause(time.Duration(s.Patience), time.Since(asked))
		if pause == 0 {
			gaveUp = failed.before("the agent has not worked for "+time.Duration(s.Patience).String(), "no attempt was used; once it works, the same command carries on")
			return true, stopping{gaveUp}
		}
		s.tell(Event{Kind: Waiting, Worker: s.tree.number, Message: "outage: " + failed.reason + "; the next is in " + pause.String()})
		if request.Pause(ctx, pause) != nil {
			return true, context.Cause(ctx)
		}
		asked = time.Now()
		failed, err = s.probe(ctx, script, at)
	}
	return true, err
}
