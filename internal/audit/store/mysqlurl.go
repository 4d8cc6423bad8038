package store

import (
	"cmp"
	"database/sql"
	"errors"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
)

// mysqlTLS maps the words of MySQL's, PostgreSQL's and Go's clients to the driver's.
var mysqlTLS = map[string]string{
	"": "preferred", "preferred": "preferred", "prefer": "preferred", "allow": "preferred",
	"disabled": "false", "disable": "false", "false": "false",
	"required": "skip-verify", "require": "skip-verify", "skip_verify": "skip-verify",
	"verify_identity": "true", "verify_full": "true", "verify_ca": "true", "true": "true",
}

// The name of an unknown parameter may be the end of a password.
var errMySQLParameter = errors.New("the URL has a parameter that is not one of user, password, socket, ssl-mode and connect_timeout")

// mysqlConfig takes only parameters that it knows. The driver would send any other as SQL.
func mysqlConfig(a address) (*mysql.Config, error) {
	u, p, c := a.url, a.parameters(), mysql.NewConfig()
	password, _ := u.User.Password()
	c.User, c.Passwd = cmp.Or(u.User.Username(), p.take("user")), cmp.Or(password, p.take("password", "passwd", "pwd"), os.Getenv("MYSQL_PWD"))
	c.Net, c.Addr, c.DBName = "tcp", net.JoinHostPort(cmp.Or(u.Hostname(), "localhost"), cmp.Or(u.Port(), "3306")), a.databaseName()
	if socket := p.take("socket", "unix_socket"); socket != "" {
		c.Net, c.Addr = "unix", socket
	}
	c.TLSConfig = mysqlTLS[strings.ReplaceAll(strings.ToLower(p.take("tls", "ssl-mode", "ssl_mode", "sslmode")), "-", "_")]
	if c.TLSConfig == "" {
		return nil, errors.New("ssl-mode takes disabled, preferred, required or verify_identity")
	}
	timeout := cmp.Or(p.take("connect_timeout", "timeout"), "15")
	if _, err := strconv.Atoi(timeout); err == nil {
		timeout += "s"
	}
	var err error
	if c.Timeout, err = time.ParseDuration(timeout); err != nil {
		return nil, errors.New("connect_timeout takes a number of seconds")
	}
	c.AllowCleartextPasswords = p.take("allowcleartextpasswords") == "true"
	// An application's URL has these for its own use. They would change how values travel.
	p.take("charset", "collation", "encoding", "parsetime", "loc", "interpolateparams", "multistatements", "pool", "reconnect", "serverversion")
	if len(p) > 0 && !a.journaled {
		return nil, errMySQLParameter
	}
	return c, c.Apply(mysql.Charset("utf8mb4", ""))
}

func openMySQL(a address) (*sql.DB, error) {
	config, err := mysqlConfig(a)
	if err != nil {
		return nil, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(connector), nil
}
