// Package request carries, in a context, what work must know about the call that it
// serves: what was asked, by whom, and whether anyone still waits for the answer.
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

// Remote is a caller in another process. One in this process has the zero Remote.
type Remote struct {
	// Sent are the params as it spelt them.
	Sent []byte
	// Gone reports whether it has given up on the answer.
	Gone func() bool
}

type key[T any] struct{}

// With returns a context that carries value, in place of any other of its type.
func With[T any](ctx context.Context, value T) context.Context {
	return context.WithValue(ctx, key[T]{}, value)
}

// Value returns the T that ctx carries, or the zero one.
func Value[T any](ctx context.Context) T {
	value, _ := ctx.Value(key[T]{}).(T)
	return value
}

// Abandoned returns an error if nobody waits for the answer any more.
func Abandoned(ctx context.Context) error {
	if gone := Value[Remote](ctx).Gone; gone != nil && gone() {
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
