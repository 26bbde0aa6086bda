package board

import (
	"crypto/subtle"
	"fmt"
	"net/http"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// policy lets the page run its own files and call its own server, and nothing else.
const policy = "default-src 'none'; script-src 'self'; worker-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// ownOrigin refuses what another site sends, also by a name of its own that resolves to this machine.
func ownOrigin(port uint16, next http.Handler) http.Handler {
	suffix := fmt.Sprintf(":%d", port)
	if port == 80 { // which a browser leaves out of Host and Origin
		suffix = ""
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer",
			"Cross-Origin-Resource-Policy": "same-origin", "Cross-Origin-Opener-Policy": "same-origin", "Cache-Control": "no-store",
		} {
			w.Header().Set(name, value)
		}
		origins := r.Header.Values("Origin")
		switch {
		case r.Host != loopback+suffix && r.Host != "localhost"+suffix:
			refuse(w, http.StatusForbidden, crumb.Errorf(crumb.Refused, "the board answers only as %s%s", loopback, suffix))
		case len(origins) > 0 && strings.Join(origins, ",") != "http://"+r.Host:
			refuse(w, http.StatusForbidden, crumb.Errorf(crumb.Refused, "the board answers only its own page"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// withToken refuses a request that lacks the token.
func withToken(token string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, http.StatusUnauthorized, crumb.Errorf(crumb.Refused, "the request lacks this board's token").
				WithHint("send what follows the # in the address that cr board prints, as Authorization: Bearer"))
			return
		}
		next.ServeHTTP(w, r)
	})
}

// atMost refuses a request while so many others are in progress.
func atMost(most int, what string, next http.HandlerFunc) http.Handler {
	slots := make(chan struct{}, most)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case slots <- struct{}{}:
			defer func() { <-slots }()
			next(w, r)
		default:
			w.Header().Set("Retry-After", "1")
			refuse(w, http.StatusTooManyRequests, crumb.Errorf(crumb.Busy, "the board has its limit of %d %s at once", most, what))
		}
	})
}

func refuse(w http.ResponseWriter, status int, failure *crumb.Error) {
	text, _ := codec.Marshal(failure) // strings always encode
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, "{\"error\":%s}\n", text) // it may have gone already
}
