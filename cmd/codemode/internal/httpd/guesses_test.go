package httpd

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"codemode/store/config"
)

func TestGuessingShutsOutOnlyShortTokensAndOnlyForAMoment(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const short, long = "swordfish", "a-token-that-is-long-enough"
		keeper := Doorkeeper{Settings: func() config.HTTPSettings {
			return config.HTTPSettings{Tokens: []config.Token{{Token: short}, {Token: long}}}
		}}
		admits := func(token string) bool {
			_, err := keeper.Identify(t.Context(), token)
			return err == nil
		}
		for i := range guessesAtOnce {
			if !admits(short) || admits(fmt.Sprint("guess-", i)) {
				t.Fatalf("wrong at guess %d", i)
			}
		}
		if admits(short) || !admits(long) {
			t.Error("after the guesses, only the long token should pass")
		}
		if time.Sleep(time.Second); !admits(short) {
			t.Error("the short token is still refused")
		}
	})
}
