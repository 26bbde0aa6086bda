package store_test

import (
	"os"
	"testing"

	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
	"github.com/crumbs-tracker/crumbs/internal/store"
)

// The package's own tests cannot import beads, which imports it.
func TestMain(m *testing.M) {
	store.BeadsInPlace = beads.InPlace
	os.Exit(m.Run())
}
