CREATE TABLE rides (lift TEXT, at INT, rider TEXT);
CREATE TABLE winds (lift TEXT, at NUMBER(5, 1), speed INT);
INSERT INTO rides VALUES ('a', 1, 'early'), ('a', 10, 'exact'), ('a', 15, 'between'), ('a', 30, 'late'),
  ('a', NULL, 'untimed'), ('b', 15, 'alone'), (NULL, 15, 'nowhere');
INSERT INTO winds VALUES ('a', 5, 50), ('a', 10, 100), ('a', 20, NULL), ('a', NULL, 0), (NULL, 1, 7), ('c', 14.5, 9);

SELECT rider, w.at, speed FROM rides r ASOF JOIN winds w MATCH_CONDITION (r.at >= w.at) ON r.lift = w.lift;
= early | NULL | NULL
= exact | 10.0 | 100
= between | 10.0 | 100
= late | 20.0 | NULL
= untimed | NULL | NULL
= alone | NULL | NULL
= nowhere | NULL | NULL
SELECT rider, w.at FROM rides r ASOF JOIN winds w MATCH_CONDITION (w.at < r.at) USING (lift) WHERE w.at IS NOT NULL;
= exact | 5.0
= between | 10.0
= late | 20.0
SELECT rider, w.at FROM rides r ASOF JOIN winds w MATCH_CONDITION (r.at <= w.at) USING (lift) WHERE w.at IS NOT NULL;
= early | 5.0
= exact | 10.0
= between | 20.0
SELECT rider, w.at FROM rides r ASOF JOIN winds w MATCH_CONDITION (r.at < w.at) USING (lift) WHERE w.at IS NOT NULL;
= early | 5.0
= exact | 20.0
= between | 20.0
SELECT rider, speed FROM rides ASOF JOIN winds MATCH_CONDITION (rides.at >= winds.at) WHERE rides.at IN (1, 15);
= early | 7
= between | 9
= alone | 9
= nowhere | 9
SELECT COUNT(*), COUNT(b.t) FROM (SELECT '2031-02-03 10:00 +0100'::TIMESTAMP_TZ AS t) a
  ASOF JOIN (VALUES ('2031-02-03'::DATE), ('2031-02-03'::DATE)) b (t) MATCH_CONDITION (a.t > b.t);
= 1 | 1
SELECT 1 FROM rides r ASOF JOIN winds w MATCH_CONDITION (r.at = w.at);
! MATCH_CONDITION must compare a value of each side
SELECT 1 FROM rides r ASOF JOIN winds w MATCH_CONDITION (r.at > w.at) ON r.lift <> w.lift;
! takes only equalities

CREATE DYNAMIC TABLE exposure TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT rider, speed FROM rides r ASOF JOIN winds w MATCH_CONDITION (r.at >= w.at) ON r.lift = w.lift;
INSERT INTO winds VALUES ('a', 12, 120), ('b', 2, 20), ('b', 2, 21);
DELETE FROM winds WHERE at = 10;
UPDATE rides SET at = 6 WHERE rider = 'early';
ALTER DYNAMIC TABLE exposure REFRESH;
SELECT rider, speed FROM exposure WHERE speed > 21;
= early | 50
= exact | 50
= between | 120
ALTER DYNAMIC TABLE exposure VERIFY ->> SELECT $1, $2 FROM $1;
= 0 | 0
