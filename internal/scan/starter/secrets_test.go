package starter

import "testing"

func TestSecretsAreToldByNameOrValue(t *testing.T) {
	const random = "9f86d081884c7d659a2f"
	for _, c := range []struct {
		name, value string
		secret      bool
	}{
		{"DbPassword", "hunter2", true},
		{"DbPass", "hunter2", true},
		{"DBPass", "hunter2", true},
		{"db_pass", "hunter2", true},
		{"AdminPwd", "hunter2", true},
		{"Conf /shop/db/pw", "hunter2", true},
		{"VpnPSK", "hunter2", true},
		{"SlackWebhook", "https://chat.example/" + random, true},
		{"SentryDsn", "https://" + random + "@errors.example/1", true},
		{"AuthKey", "hunter2", true},
		{"DatadogKey", random, true},
		{"DatabaseUrl", "postgres://shop:hunter2@db.example/shop", true},
		{"Cache", "redis://:hunter2@cache.example", true},
		{"Connection", "Server=db;User Id=sa;Password=hunter2;", true},
		{"Download", "https://files.example/a?X-Amz-Signature=" + random, true},
		{"Tls", "-----BEGIN RSA PRIVATE KEY-----", true},

		{"DatabaseUrl", "postgres://db.example:5432/shop", false},
		{"Repository", "ssh://git@code.example/shop", false},
		{"Bypass", "cache", false},
		{"Compass", "north", false},
		{"PassRole", "arn:aws:iam::123456789012:role/web", false},
		{"KeyName", "operations-2027-eu-west-1", false},
		{"EnvironmentKey", "production", false},
		{"ImageKey", "/golden/images/web/latest", false},
		{"HttpTokens", "required", false},
	} {
		if got := looksSecret(c.name, c.value); got != c.secret {
			t.Errorf("%s = %s looks secret: %v, want %v", c.name, c.value, got, c.secret)
		}
	}
}
