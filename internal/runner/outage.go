package runner

import (
	"context"
	"sync"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

const (
	firstPause   = time.Second
	longestPause = 10 * time.Minute
	// probeLimit is short, since some agents wait out a rate limit in silence.
	probeLimit = 3 * time.Minute
)

const probePrompt = "This is a test of whether you can work here. Write {} to the file `" + resultName +
	"` in the folder where you started (`$CRUMBS_RESULT`). Do nothing else, and then stop.\n"

// outage is the run's view of whether its agents work at all.
type outage struct {
	mu sync.Mutex
	// count is of the outages so far. over is open during one.
	count int
	over  chan struct{}
	// gaveUp is set once patience has run out.
	gaveUp error
	// pause and waited go on growing until a phase ends, since an agent may pass a probe and fail all else.
	pause, waited time.Duration
}

func (o *outage) isOn() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.over != nil
}

// await waits until there is no outage, and returns how many there have been.
func (o *outage) await(ctx context.Context) (int, error) {
	o.mu.Lock()
	count, over, gaveUp := o.count, o.over, o.gaveUp
	o.mu.Unlock()
	if over == nil {
		return count, gaveUp
	}
	select {
	case <-over:
		return o.await(ctx)
	case <-ctx.Done():
		return count, context.Cause(ctx)
	}
}

// begin starts an outage, unless one has begun since there were the given number.
func (o *outage) begin(count int) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.count != count {
		return false
	}
	o.count, o.over = count+1, make(chan struct{})
	return true
}

func (o *outage) end(gaveUp error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	close(o.over)
	o.over, o.gaveUp = nil, gaveUp
}

func (o *outage) hasBegunSince(count int) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.count != count
}

// nextPause returns 0 once patience has run out. The time that the last probe took counts too.
func (o *outage) nextPause(patience, probing time.Duration) time.Duration {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.waited += min(probing, probeLimit) // any more was time asleep
	o.pause = min(max(2*o.pause, firstPause), longestPause, max(0, patience-o.waited))
	o.waited += o.pause
	return o.pause
}

// forget notes that an agent has worked.
func (o *outage) forget() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.over == nil {
		o.pause, o.waited = 0, 0
	}
}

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
