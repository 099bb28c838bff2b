package httpd

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// IsLoopback reports whether a host, with or without its port, is this machine's alone.
func IsLoopback(host string) bool {
	name := hostname(host)
	address, err := netip.ParseAddr(name)
	return name == "localhost" || err == nil && address.IsLoopback()
}

func hostname(host string) string { return strings.ToLower((&url.URL{Host: host}).Hostname()) }

// guard refuses what a foreign web page could send through a user's browser, whether from its own origin
// or by pointing its own name at us. public is codemode's configured address, and may be empty.
func guard(listening net.Addr, public func() string, next http.Handler) http.Handler {
	local := IsLoopback(listening.String())
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		own, err := url.Parse(public())
		if err != nil {
			own = new(url.URL)
		}
		_, notAnAddress := netip.ParseAddr(hostname(r.Host))
		origin, err := url.Parse(r.Header.Get("Origin"))
		switch {
		// With no public address, a server that others can reach may go by any name; its tokens protect it.
		case notAnAddress != nil && !IsLoopback(r.Host) && hostname(r.Host) != hostname(own.Host) && (local || own.Host != ""):
			http.Error(w, "Forbidden: this Host is not codemode's; set http.publicUrl", http.StatusForbidden)
		case err != nil || r.Header.Get("Origin") != "" && (origin.Host == "" || origin.Host != r.Host && origin.Host != own.Host):
			http.Error(w, "Forbidden: foreign Origin", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
