"""How people write credentials, and what only looks like one.

Each line is a file's name and its text. `§` stands for the value, and `¶` for a line's end.
"""


def table(rows):
    return [tuple(row.replace("¶", "\n").split(" ", 1)) for row in rows.strip().splitlines()]


# The place says that the value is a secret, so even a plain word is masked.
ANY_VALUE = table(r"""
a.ps1 $p = ConvertTo-SecureString "§" -AsPlainText -Force
a.html <input type="password" value="§">
a.yml NEO4J_AUTH: neo4j/§
c.yml environment:¶  POSTGRES_PASSWORD: §
c.yml environment:¶  - MYSQL_ROOT_PASSWORD=§¶  - TZ=UTC
c.yml environment:¶  - "DB_PASS=§"
c.yml db: {user: app, password: §}
c.yml db: {password: §, user: app}
c.yml password: '§' # live
c.yml password: &main §
c.yml password:¶  §¶user: app
c.yml password: >-¶  §¶user: app
c.yml api_keys:¶  - §¶user: app
c.yml adminPassword:¶  value: §
c.yml token: §
c.yml passwords:¶  admin: §
c.yml DB_PASSWORD: ${DB_PASSWORD:-§}
c.yml password: ${DB:§}
c.yml # password: §
c.yml command: redis-server --requirepass §
c.yml command: ["redis-server", "--requirepass", "§"]
c.yml args:¶  - --password¶  - §
c.yml test: ["CMD", "mysqladmin", "ping", "-p§"]
c.yml run: docker login -u ci -p § registry
c.yml env:¶  - name: DB_PASSWORD¶    value: §¶  - name: HOST¶    value: db
c.yml env:¶  - value: §¶    name: DB_PASSWORD
c.yml env: [{name: API_TOKEN, value: "§"}]
c.yml Parameters:¶  DBPassword:¶    Type: String¶    Default: §
c.yml kind: Secret¶stringData:¶  url: §¶---¶kind: ConfigMap¶data:¶  url: shown
c.yml data:¶  conf: |¶    §¶kind: Secret¶metadata:¶  name: shown
c.json {"kind": "Secret", "data": {"url": "§"}}
c.json {"db": {"password": "§", "user": "app"}}
c.json {"password":¶  "§"}
c.json {"name": "DB_PASSWORD", "value": "§"}
c.json {¶  "ParameterKey": "DBPassword",¶  "ParameterValue": "§"¶}
c.json {"adminPassword": {"value": "§"}}
c.json {"Default": "Server=db;User Id=sa;Password=§;Encrypt=true"}
c.json {"scripts": {"db": "PGPASSWORD=§ psql"}}
c.json {"body": "{\"password\": \"§\"}"}
c.properties spring.datasource.password=§
c.properties mail.smtp.pass : §
c.ini [db]¶password = § ; live
my.cnf [client]¶password=§
c.toml client_secret = "§"
c.toml api_keys = [¶  "§",¶]
a.service Environment="DB_PASSWORD=§"
a.service Environment=DB_PASSWORD=§ TZ=UTC
redis.conf masterauth §
mosquitto.conf remote_password §
nginx.conf proxy_set_header X-Api-Key "§";
nginx.conf set $api_key §;
c.xml <password>§</password>
c.xml <db:Password encrypted="no">¶  §¶</db:Password>
c.xml <password><![CDATA[§]]></password>
c.xml <user name="tom" password="§" roles="admin"/>
c.xml <property name="password" value="§"/>
c.xml <property name="hibernate.connection.password">§</property>
c.xml <property><name>db.password</name>¶<value>§</value></property>
web.config <add key="SmtpPassword" value="§" />
web.config <add connectionString="Data Source=db;Pwd=§" />
c.plist <key>APIKey</key>¶<string>§</string>
c.tf password = "§"
c.tf variable "db_password" {¶  type = string¶  default = "§"¶}
Dockerfile ENV DB_PASSWORD §
Dockerfile ARG NPM_TOKEN=§
Dockerfile RUN echo 'root:§' | chpasswd
Makefile DB_PASSWORD ?= §
a.sh export PGPASSWORD=§
a.sh PASSWORD="§" ./run
a.sh : "${DB_PASSWORD:=§}"
a.sh tool --password § --verbose
a.sh tool --db-password='§'
a.sh java -Ddb.password=§ -jar a.jar
a.sh mysql -u root \¶  -p'§' app
a.sh curl -u admin:§ https://example.com
a.sh curl -H "X-Api-Key: §" https://example.com
a.sh curl -d '{"password":"§"}' https://example.com
a.sh sshpass -p § ssh host
a.sh redis-cli -h cache -a § ping
a.sh sqlcmd -S db -U sa -P "§"
a.sh sqlplus scott/§@db
a.sh keytool -list -storepass §
a.sh kubectl create secret generic db --from-literal=password=§
a.sh aws configure set aws_secret_access_key §
a.ps1 $password = ConvertTo-SecureString "§" -AsPlainText
a.ps1 $env:DB_PASSWORD = "§"
a.bat set DB_PASSWORD=§
a.sql CREATE USER app IDENTIFIED WITH mysql_native_password BY '§';
a.sql CREATE USER app IDENTIFIED BY §;
a.sql ALTER ROLE app WITH LOGIN PASSWORD '§';
a.sql CREATE LOGIN app WITH PASSWORD = N'§';
a.sql SET PASSWORD FOR 'app'@'%' = '§';
a.sql UPDATE users SET password = '§' WHERE id = 1;
a.sql INSERT INTO users (name, password) VALUES ('ann', '§');
a.md Password: §
a.md * API key: §
a.md The default password is §.
a.html <p>Password: <code>§</code></p>
a.csv user,note,password¶ann,,§
a.sh echo "§" | docker login --password-stdin
a.sql UPDATE users SET password = crypt('§', gen_salt('bf'));
a.txt scott/§@//db:1521/app
a.go package a¶var p = flag.String("password", "§", "what to log in with")
a.js const password = local ? "§" : chosen;
a.md - **Password**: `§`
a.md The admin password is `§`.
a.md Log in with the password "§".
a.md 数据库密码：§
a.md | User | Password |¶|---|---|¶| admin | § |
a.md | Setting | Value |¶|---|---|¶| Password | `§` |
a.md ```yaml¶password: §¶```
a.md ```¶export API_TOKEN=§¶```
a.py password = "§"
a.py connect(password='§', port=1)
a.py SECRET_KEY: Final[str] = (¶    b"§"¶)
a.py os.environ["DB_PASS"] = "§"
a.py x = os.getenv("APP_SECRET", "§")
a.py SECRET_KEY = env("KEY", default="§")
a.py password = os.environ.get("PW") or "§"
a.py password = SecretStr("§")
a.py API_KEYS = ["§"]
a.py get(url, auth=("admin", "§"))
a.py smtp.login("ann", "§")
a.py connect("host=db password=§ user=app")
a.py run(["tool", "--password", "§"])
a.py x = 1  # password: §
a.py %env DB_PASSWORD=§
a.js const apiKey = process.env.API_KEY ?? `§`;
a.js const db = { 'password': '§', re: /"/ };
a.js jwt.sign(payload, "§", { expiresIn: "1h" });
a.ts if (password === "§") { run(); }
a.php <?php define('DB_PASSWORD', '§');
a.php <?php return ['password' => env('DB_PASSWORD', '§')];
a.php <?php $db = new PDO($dsn, 'root', '§');
a.rb config.secret_key_base = ENV.fetch("KEY") { "§" }
a.rb connect(:password => "§")
A.java class A { void f() { source.setPassword("§"); } }
A.java class A { char[] password = "§".toCharArray(); }
A.java class A { void f() { props.put("password", "§"); } }
A.java class A { void f() { DriverManager.getConnection(url, "root", "§"); } }
A.java class A { @Value("${db.password:§}") String value; }
A.cs class A { public string Password { get; set; } = "§"; }
A.cs class A { object c = new NetworkCredential("ann", "§"); }
a.go package a¶var jwtSecret = []byte("§")
a.go package a¶var c = Config{Password: "§"}
a.go package a¶var dsn = "root:§@tcp(db:3306)/app"
a.rs const PASSWORD: &'static str = "§";
a.rs fn f() { let password = String::from("§"); }
a.rs fn f() { let password = env::var("PW").unwrap_or("§".into()); }
a.c #define WIFI_PASSWORD "§"
a.c static char secret[] = "§";
a.gradle storePassword '§'
a.txt redis://:§@cache
a.txt amqp://app:§@broker/
a.txt jdbc:mysql://db/app?user=app&password=§&ssl=true
a.txt jdbc:oracle:thin:scott/§@db:1521:app
a.txt Driver={SQL Server};Uid=app;Pwd={§};
""")

# The place says little, so the value must look generated.
RANDOM_VALUE = table(r"""
a.py client = Client("§")
a.js const token = "§";
a.js fetch(url, { headers: { Authorization: "Bearer §" } });
c.yml key: §
a.md Credentials: admin / §
a.md Password:¶§
a.md Use the token § for staging.
a.txt https://example.com/?access_token=§&page=2
""")

WHOLE_VALUE = table(r"""
c.yml password: §
c.yml password: "§"
c.properties db.password=§
c.json {"password": "§"}
c.xml <password>§</password>
a.sh export DB_PASSWORD='§'
a.sql CREATE USER app IDENTIFIED BY '§';
a.py password = "§"
""")

LOOK_ALIKES = table(r"""
c.yml password: ${DB_PASSWORD}
c.yml password: ${DB_PASSWORD:?must be set}
c.yml password: $DB_PASSWORD
c.yml password: ${{ secrets.DB_PASSWORD }}
c.yml password: {{ .Values.password | quote }}
c.yml password: "{{ vault_password }}"
c.yml password: <%= ENV["PW"] %>
c.yml password: !Ref DBPassword
c.yml password: *main
c.yml password: !vault |¶  $ANSIBLE_VAULT;1.1;AES256¶  6231336539
c.yml password:¶  type: string¶  format: password
c.yml POSTGRES_PASSWORD_FILE: /run/secrets/db
c.yml existingSecret: database
c.yml secretName: shop-tls
c.yml secrets:¶  - db-password
c.yml secret:¶  name: database
c.yml - name: DB_PASSWORD¶  valueFrom:¶    secretKeyRef:¶      key: password¶- name: A¶  value: shown
c.yml permissions:¶  id-token: write
c.yml persist-credentials: false
c.yml key: linux-node20-modules
c.yml ports: ["8080:80"]¶command: mkdir -p build
c.yml kind: Secret¶data:¶  url: {{ .Values.url | b64enc }}
c.yml uses: actions/checkout@8f4b7f84864484a7bf31766abe9204da3cbe65b3
c.json {"password": "Password", "secret": "Enter your secret"}
c.json {"password": "Mot de passe"}
c.json {"password": "密码"}
c.json {"password": "Пароль"}
c.json {"js-tokens": "^4.0.0", "jsonwebtoken": "^9.0.2", "passport": "0.7.0"}
c.json {"integrity": "sha512-Zq7fK2xV9mB4tLw8Rj3NZq7fK2xV9mB4tLw8Rj3N=="}
c.json {"password": {"type": "string", "minLength": 8}}
locales/sw.json {"password": "Nenosiri"}
messages_cy.properties login.password=Cyfrinair
lang/eu/auth.php <?php return ['password' => 'pasahitza'];
c.properties password.min.length=12
c.properties db.password=@db.password@
nginx.conf proxy_pass http://app:8000;
sshd.conf PasswordAuthentication no
c.xml <password>${env.PASSWORD}</password>
a.html <label for="password">Password</label><input type="password" name="password" id="password">
a.html <script>send({password: chosen})</script>
a.vue <template><Field :password="current" /></template>
c.tf password = var.db_password
c.tf variable "db_password" {¶  type = string¶}¶variable "region" {¶  default = "west"¶}
a.sh PASSWORD=$(cat /run/secrets/db)
a.sh mysql -u root -p"$PASSWORD" app
a.sh mysql -u root -p app
a.sh read -s -p "Password: " answer; echo "done"
a.sh docker login --password-stdin registry
a.sh echo "Set the password first"
a.sql CREATE TABLE users (password varchar(255) NOT NULL, token text);
a.sql UPDATE users SET password = new_hash WHERE token = $1;
a.md Password: must have eight characters
a.md Pass the `--password` flag, or `--token` instead.
a.md Use `--password` to log in.
a.md The password is stored as a hash.
a.md postgres://user:password@localhost/db
a.md | Field | Type |¶|---|---|¶| password | string |
a.md ```python¶connect(password=chosen)¶```
a.md The admin password is generated.
a.md curl 'https://example.com/?api_key=TOKEN&items'
c.json {"password": "\u5bc6\u7801", "PW": "Palau"}
a.go package a¶var q = `UPDATE feeds SET password=$20, name=$21`
a.js const keys = { newPassword: "label.new-password" };
a.py S3_SECRET_KEY = read_secret("S3_SECRET_KEY")
a.rst It fails if the password is ``None``, and you pass ``other``.
a.py def check(password):¶    '''See verify().'''
a.py db = {"PASSWORD": os.environ.get("DB_PASSWORD"), "HOST": "db"}
a.py auth = OAuth2JWTAuth
a.py password = Fak3Passw0rd
a.py password = request.form["pw"]
a.py password = data.get("pw")
a.py password = getpass("Password: ")
a.py password = os.environ.get("DB_PASSWORD", "")
a.py password = CharField(max_length=128, help_text="chosen")
a.py token_type = "access_token"
a.py token = "identifier"
a.py RESET_PASSWORD = "reset-password"
a.py PASSWORD = "password"
a.py API_KEY = "X-Api-Key"
a.py api_key = "your-api-key-123"
a.py fields = ("password", "email")
a.py PASSWORD_HASHER = "hashers.PBKDF2SHA1Hasher"
a.py cache_key = "d41d8cd98f00b204e9800998ecf8427e"
a.py commit = "da39a3ee5e6b4b0d3255bfef95601890afd80709"
a.py order = "3f2b8c1e-9d4a-4b7e-8a21-6c5d0e9f1a34"
a.py client_id = "Zq7fK2xV9mB4tLw8Rj3NZq7f"
a.py ALL = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
a.py url = f"postgres://{user}:{password}@db"
a.py text = f"{connect(password=Chosen2024)}"
a.py url = "?password=" + chosen + "&a"
a.py def f(password):¶    '''Log in.¶¶    password: str¶    secret: The key to sign with.¶    '''
a.py if line == "-----BEGIN PRIVATE KEY-----": parse(line)
a.js fetch(url, { credentials: "include", headers: { Authorization: "Bearer " + token } });
a.js const type = shown ? "password" : "email";
a.js const password = document.getElementById("field").value;
a.js const text = `${JSON.stringify({ password: Chosen2024 })}`;
a.tsx const a = <Field password={password} className="wide" />;
a.ts interface A { password: string; kind: "admin" }
a.php <?php return ['password' => 'required|min:8'];
a.go package a¶type A struct { Password string `json:"password" db:"pw"` }
""")
