import { serve } from "./server.ts";

const { url } = await serve(Number(process.env.PORT ?? 8000));
console.log(`primeplay is at ${url}`);
