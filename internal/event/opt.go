package event

import (
	"github.com/crumbs-tracker/crumbs/internal/codec"
)

// Opt is a field that a line may leave out, set, or clear with null.
type Opt[T any] struct {
	Value     T
	Set, Null bool
}

// To sets a field.
func To[T any](value T) Opt[T] { return Opt[T]{Value: value, Set: true} }

// Clear clears a field.
func Clear[T any]() Opt[T] { return Opt[T]{Set: true, Null: true} }

// ToText sets a text field, or clears it when given "".
func ToText(s string) Opt[string] { return Opt[string]{Value: s, Set: true, Null: s == ""} }

// IfAny sets a field unless value is its type's zero.
func IfAny[T comparable](value T) Opt[T] {
	var zero T
	return Opt[T]{Value: value, Set: value != zero}
}

// IsZero reports whether the field is left out.
func (o Opt[T]) IsZero() bool { return !o.Set }

// MarshalJSON implements json.Marshaler.
func (o Opt[T]) MarshalJSON() ([]byte, error) {
	if o.Null {
		return []byte("null"), nil
	}
	return codec.Marshal(&o.Value)
}

// UnmarshalJSON implements json.Unmarshaler. "" clears, as null does.
func (o *Opt[T]) UnmarshalJSON(data []byte) error {
	*o = (Opt[T]{Set: true, Null: string(data) == "null" || string(data) == `""`})
	if o.Null {
		return nil
	}
	if own, ok := any(&o.Value).(interface{ UnmarshalJSON([]byte) error }); ok {
		return own.UnmarshalJSON(data)
	}
	return codec.Unmarshal(data, &o.Value)
}
