//go:build !linux

package jsonl

import "os"

// reserve does nothing here, so a full disk can leave a torn line, which readers survive.
func reserve(*os.File, int64, int64) error { return nil }
