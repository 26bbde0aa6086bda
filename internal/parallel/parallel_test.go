package parallel

import (
	"runtime"
	"slices"
	"testing"
)

func TestResultsKeepTheOrderOfTheInputs(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	for _, size := range []int{0, 1, 2, 5000} {
		want := make([]int, size)
		for i := range want {
			want[i] = i
		}
		var piped []int
		Pipe(slices.Values(want), func(i int) int {
			for range i % 5 {
				runtime.Gosched()
			}
			return i
		}, func(i int) { piped = append(piped, i) })
		chunked := slices.Concat(Chunks(want, 7, slices.Clone)...)
		if !slices.Equal(piped, want) || !slices.Equal(chunked, want) {
			t.Errorf("%d inputs came out in another order", size)
		}
	}
}
