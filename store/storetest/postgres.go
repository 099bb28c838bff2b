// Package storetest gives tests a PostgreSQL database of their own.
package storetest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Postgres returns the URL of a new database on the server at $CODEMODE_TEST_POSTGRES, and skips the test without one.
func Postgres(t testing.TB) *url.URL {
	t.Helper()
	server := os.Getenv("CODEMODE_TEST_POSTGRES")
	if server == "" {
		t.Skip("set CODEMODE_TEST_POSTGRES to the URL of a PostgreSQL server")
	}
	admin, err := pgx.Connect(t.Context(), server)
	if err != nil {
		t.Fatal(err)
	}
	name := "test_" + strings.ToLower(rand.Text())
	t.Cleanup(func() {
		_, _ = admin.Exec(context.Background(), "DROP DATABASE "+name+" WITH (FORCE)")
		_ = admin.Close(context.Background())
	})
	address, err := url.Parse(server)
	if err == nil {
		_, err = admin.Exec(t.Context(), "CREATE DATABASE "+name)
	}
	if err != nil {
		t.Fatal(err)
	}
	address.Path = "/" + name
	return address
}
