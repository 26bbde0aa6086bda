package gitsync

import "testing"

func TestAddressesAreTheSameButForTheirProtocol(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"https://me:token@Example.com/team/app.git", "git@example.com:team/app", true},
		{"https://example.com/team/app/", "ssh://git@example.com:2222/team/app.git", true},
		{"file:///srv/app.git", "/srv/app.git/", true},
		{"https://example.com/team/app", "git@example.com:me/app", false},
		{"https://example.com/team/app", "https://example.org/team/app", false},
		{"ssh://example.com:1/app", "ssh://example.com:2/app", false},
		{"/srv/app", "/srv/app.git", false},
		{"./srv:app", "srv:app", false},
	} {
		if got := parseAddress(c.a).same(parseAddress(c.b)); got != c.same {
			t.Errorf("%s and %s: same is %v", c.a, c.b, got)
		}
	}
}
