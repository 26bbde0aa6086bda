package runner

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

func (j *job) claim(ctx context.Context) error {
	params := rpc.ClaimParams{ID: j.id(), Resume: true, Write: rpc.Write{Actor: j.actor}}
	if j.Sync {
		params.Lease = j.Lease
	}
	return j.persist(ctx, 0, func() error {
		var claimed crumb.View
		raw, err := j.client.Claim(ctx, params, j.Sync)
		if err == nil {
			err = codec.Unmarshal(raw.Bytes(), &claimed)
		}
		if err == nil && claimed.Claim == nil {
			return crumb.Errorf(crumb.Conflict, "the claim has ended already")
		} else if err == nil {
			j.token = claimed.Claim.Token
		}
		return err
	})
}

// release gives up the claim, if it still stands.
func (j *job) release(ctx context.Context) error {
	if j.issue.Claim == nil || j.issue.Claim.Token != j.token {
		return nil
	}
	params := &rpc.UpdateParams{Targets: rpc.Targets{ID: j.id()}, Content: rpc.Content{Status: new(string(crumb.Open))}, Write: j.write()}
	// It goes back to whom it was assigned to, or the same command would not find it again.
	assignee, err := j.client.AssigneeBefore(ctx, j.id(), j.actor)
	if err != nil {
		return err
	} else if assignee != "" && len(j.Assignee) > 0 {
		params.Assignee = &assignee
	}
	if _, err := rpc.Update.Call(ctx, j.client, params); !crumb.IsKind(err, crumb.ClaimLost) {
		return err
	}
	return nil
}
