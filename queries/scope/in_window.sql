-- Whether created_at lies between --since and --until.
true
AND created_at >= :since -- if :since
AND created_at <= :until -- if :until
