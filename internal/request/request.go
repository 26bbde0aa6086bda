// Package request carries, in a context, what a write must know about the call
// that it serves: what was asked, and whether anyone still waits for the answer.
// It knows no method and no transport.
package request

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
)

// NewID returns a request id that is too long to be found from its hash.
func NewID() string {
	return fmt.Sprintf("%016x%016x", rand.Uint64(), rand.Uint64()) // ChaCha8 seeded by the system, and cheaper to start than crypto/rand
}

// Call is a method with its decoded params.
type Call struct {
	Method string
	Params any
}

// Remote is a caller in another process.
type Remote struct {
	// Sent are the params as it spelt them.
	Sent []byte
	// Gone reports whether it has given up on the answer.
	Gone func() bool
}

type (
	callKey   struct{}
	remoteKey struct{}
)

// WithCall returns the context of a call.
func WithCall(ctx context.Context, call Call) context.Context {
	return context.WithValue(ctx, callKey{}, call)
}

// CallOf returns the call that ctx serves, or the zero Call.
func CallOf(ctx context.Context) Call {
	call, _ := ctx.Value(callKey{}).(Call)
	return call
}

// WithRemote returns the context of a call that came from another process.
func WithRemote(ctx context.Context, remote Remote) context.Context {
	return context.WithValue(ctx, remoteKey{}, remote)
}

// RemoteOf returns the caller that ctx serves, or the zero Remote for one in this process.
func RemoteOf(ctx context.Context) Remote {
	remote, _ := ctx.Value(remoteKey{}).(Remote)
	return remote
}

// Abandoned returns an error if nobody waits for the answer any more.
func Abandoned(ctx context.Context) error {
	if gone := RemoteOf(ctx).Gone; gone != nil && gone() {
		return errors.New("the caller has hung up")
	}
	return context.Cause(ctx)
}

// Pause waits for a while, and returns an error if ctx ends first.
func Pause(ctx context.Context, while time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(while):
		return nil
	}
}
