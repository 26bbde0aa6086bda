package runner

import (
	"context"
	"sync"
	"time"
)

const (
	firstPause   = time.Second
	longestPause = 10 * time.Minute
	// probeLimit is short, since some agents wait out a rate limit in silence.
	probeLimit = 3 * time.Minute
)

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
