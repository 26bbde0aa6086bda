package audit

import "testing"

func TestCriteriaAreCountedUnderTheirHeadingOnly(t *testing.T) {
	for prose, want := range map[string]int{
		"## acceptance criteria\n- a\n- b\n\n## notes\n- c":             2,
		"**acceptance criteria:**\n\n1. a\n   and more of a\n2) b\n* c": 3,
		"acceptance criteria:\r\n- [ ] a\r\n- [x] b\r\n":                2,
		"acceptance criteria:\n- a\nrisks:\n- b":                        1,
		"### 3. acceptance criteria\nall of these:\n- a":                1,
		"## acceptance criteria\n## notes\n- a":                         0,
		"it has no acceptance criteria yet\n- a":                        0,
	} {
		if got := countItems(section(prose, "acceptance criteria")); got != want {
			t.Errorf("%d criteria in %q, want %d", got, prose, want)
		}
	}
}
